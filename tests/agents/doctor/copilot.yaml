name: copilot
command: [copilot, --acp, --disable-client-telemetry]
offline: true
scratch_home: true
env:
  COPILOT_OFFLINE: "true"
  COPILOT_AUTO_UPDATE: "false"
  COPILOT_PROVIDER_BASE_URL: "{{ model_url }}/v1"
  COPILOT_PROVIDER_API_KEY: dummy
  COPILOT_MODEL: scripted
