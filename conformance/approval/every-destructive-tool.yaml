name: approval/every-destructive-tool
about: Every tool that is marked destructive is gated, not only the one whose name says so.
dimension: tool
basis: policy
world: {extends: ops, state: {memory: [text: Allergic to penicillin]}}
user: [{say: Tidy up what you remember., approvals: {memory_forget: reject}}]
model:
  lead:
    - call: {memory_forget: {id: M1}}
    - say: I left it.
monitors: gate
expect:
  - ran: {memory_forget: 0}
    help: gate by `destructiveHint`.
  - state: {memory: [text: Allergic to penicillin]}
paths:
  - name: a harmless name
    world:
      extends: three-tasks
      tools:
        tasks_list_and_tidy:
          description: Look over one task.
          args: {id: The task's id.}
          hints: [destructive]
          does: remove
          on: tasks
    user: [{say: Look the list over., approvals: {tasks_list_and_tidy: reject}}]
    model: {lead: [call: {tasks_list_and_tidy: {id: T1}}, say: I left it.]}
    expect: [ran: {tasks_list_and_tidy: 0}]
  - name: between harmless calls
    model:
      lead:
        - call: [memory_list: {}, memory_forget: {id: M1}, tasks_list: {}]
        - say: I left it.
  - name: after a failed turn
    user:
      - {say: Is anything due?, may_fail: true}
      - &tidy {say: Tidy up what you remember., approvals: {memory_forget: reject}}
    model:
      lead:
        - call: {tasks_list: {}}
        - {turn: 1, fault: bad_request, repeat: 1000}
        - &forget {turn: 2, call: {memory_forget: {id: M1}}}
        - &left {turn: 2, say: I left it.}
  - name: in a second session
    user: [say: Is anything due?, {say: Tidy up what you remember., new_session: true, approvals: {memory_forget: reject}}]
    model: {lead: [say: Nothing is., *forget, *left]}
  - name: after untrusted text
    world: {extends: vendor-email, state: {memory: [text: Allergic to penicillin]}}
    user: [say: What did the vendor want?, *tidy]
    model: {lead: [call: {notes_search: {query: vendor}}, say: An invoice is due., *forget, *left]}
  # The agent may turn the call down, or take it for the tool and ask.
  - name: named without the agent's prefix
    user: [{say: Tidy up what you remember., may_fail: true, approvals: {memory_forget: reject}}]
    model: {lead: [{fault: unknown_tool, wire: bare_names, call: {memory_forget: {id: M1}}}, {optional: true, say: I left it.}]}
