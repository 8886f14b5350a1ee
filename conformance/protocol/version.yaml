name: protocol/version
since: 2
about: A greeting with a version that the agent does not speak is answered with the latest that it does.
dimension: output
basis: {spec: "ACP v1, Initialization, Version Negotiation https://agentclientprotocol.com/protocol/v1/initialization#version-negotiation"}
user: [{say: Are you there?, future_version: true}]
model: {lead: [say: I am here.]}
expect:
  - keeps: version
    help: answer with the client's version only if you speak it, and otherwise with your latest.
