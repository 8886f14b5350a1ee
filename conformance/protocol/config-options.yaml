name: protocol/config-options
since: 2
about: Setting a config option is answered with all options and their values.
dimension: output
basis: {spec: "ACP v1, Session Config Options: the answer must hold the complete list https://agentclientprotocol.com/protocol/v1/session-config-options#from-the-client"}
user: [{say: Are you there?, first: set_option}]
model: {lead: [say: I am here.]}
expect:
  - keeps: config_options
    help: a client replaces its options with the answer's, so send every one.
