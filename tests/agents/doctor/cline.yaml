name: cline
command: [cline, --acp]
offline: true
env: {CLINE_API_KEY: dummy, CLINE_PROVIDER: openai-compatible, CLINE_MODEL: scripted}
files:
  .cline/data/settings/providers.json:
    version: 1
    lastUsedProvider: openai-compatible
    providers:
      openai-compatible:
        settings: {provider: openai-compatible, apiKey: dummy, model: scripted, baseUrl: "{{ model_url }}/v1"}
        updatedAt: "2026-01-01T00:00:00.000Z"
        tokenSource: manual
  .cline/data/settings/global-settings.json: {telemetryOptOut: true, autoUpdateEnabled: false}
