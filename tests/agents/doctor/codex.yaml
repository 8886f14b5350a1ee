name: codex
command: [codex-acp]
offline: true
env:
  CODEX_HOME: "{{ home }}/.codex"
  MODEL_PROVIDER: scripted
  CODEX_CONFIG:
    model: scripted
    model_providers:
      scripted: {name: scripted, base_url: "{{ model_url }}/v1", env_key: OPENAI_API_KEY}
files:
  .codex/config.toml: |
    check_for_update_on_startup = false
    cli_auth_credentials_store = "file"
    mcp_oauth_credentials_store = "file"
    analytics.enabled = false
    feedback.enabled = false
