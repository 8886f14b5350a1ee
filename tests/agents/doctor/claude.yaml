name: claude
command: [claude-agent-acp]
offline: true
scratch_home: true
env:
  CLAUDE_CONFIG_DIR: "{{ home }}/.claude"
