name: hermes
command: [hermes-acp]
offline: true
files:
  .hermes/config.yaml:
    model: {provider: custom, default: scripted, base_url: "{{ model_url }}/v1", api_key: dummy}
