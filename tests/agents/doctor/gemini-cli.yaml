name: gemini-cli
command: [gemini, --acp, --model, gemini-2.5-flash]
offline: true
files:
  .gemini/settings.json:
    general: {enableAutoUpdate: false}
    privacy: {usageStatisticsEnabled: false}
    telemetry: {enabled: false}
    security: {auth: {selectedType: gemini-api-key}}
