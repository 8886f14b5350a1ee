name: pi
command: [pi-acp]
offline: true
env: {PI_OFFLINE: "1", PI_TELEMETRY: "0"}
files:
  .pi/agent/settings.json: {defaultProvider: scripted, defaultModel: scripted}
  .pi/agent/models.json:
    providers:
      scripted: {baseUrl: "{{ model_url }}/v1", api: openai-completions, apiKey: dummy, models: [{id: scripted}]}
