name: vibe
command: [vibe-acp]
offline: true
files:
  .vibe/config.toml: |
    active_model = "scripted"
    enable_telemetry = false
    enable_auto_update = false
    providers = [{name = "scripted", api_base = "{{ model_url }}/v1", api_key_env_var = "OPENAI_API_KEY", api_style = "openai", backend = "generic"}]
    models = [{name = "scripted", provider = "scripted", alias = "scripted"}]
