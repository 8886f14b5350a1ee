about: An agent function has a history, can ask the user, and keeps stdout clean.
agent_tools: [wipe]
user:
  - { say: "Who is this?" }
  - { say: Wipe the disk., approvals: reject, new_session: true }
  - { say: Do it after all. }
model:
  lead:
    - say: Nobody.
    - call: { wipe: {} }
    - say: "First: {{ last_result }}"
    - call: { wipe: {} }
    - say: "Then: {{ last_result }}"
expect:
  - approvals: { wipe: 2 }
  - told_user: { holds: ["First: Refused.", "Then: Wiped."] }
  - request: { turn: 2, text: { lacks: "Who is this?" } }
  - request: { turn: 3, text: { holds: Wipe the disk. } }
  - keeps: [clean_stdout, valid_messages]
