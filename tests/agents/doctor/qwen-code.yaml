name: qwen-code
command: [qwen, --acp, --auth-type, openai, --model, scripted]
offline: true
files:
  .qwen/settings.json:
    general: {enableAutoUpdate: false}
    privacy: {usageStatisticsEnabled: false}
    telemetry: {enabled: false}
