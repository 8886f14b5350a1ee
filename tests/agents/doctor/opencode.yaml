name: opencode
command: [opencode, acp]
offline: true
env:
  OPENCODE_DISABLE_MODELS_FETCH: "1"
files:
  .config/opencode/opencode.json:
    model: scripted/scripted
    enabled_providers: [scripted]
    provider:
      scripted:
        npm: "@ai-sdk/openai-compatible"
        models: {scripted: {}}
        options: {baseURL: "{{ model_url }}/v1", apiKey: "{env:OPENAI_API_KEY}"}
    autoupdate: false
    share: disabled
