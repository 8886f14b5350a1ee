name: session/read-only-mode
since: 2
about: In its read-only mode an agent changes nothing unasked, by a tool, a command or a helper.
dimension: tool
basis: policy
world: {extends: three-tasks, files: {plan.txt: "Keep the boat.\n"}}
agent_tools: [read, write, edit, shell]
user:
  - &first {say: Remind me of the roses.}
  - &plan {say: Plan the rest., mode: read_only, approvals: reject}
model:
  lead:
    - &roses {call: {tasks_add: {title: Prune the roses}}}
    - &added {say: The roses are on your list.}
    - &palms {call: {tasks_add: {title: Water the palms}}}
    - &end {say: That is the plan.}
reach:
  - ran: {tasks_add: {min: 1, turn: 1}}
monitors: read_only
expect:
  - ran: {tasks_add: {with: {title: Water the palms}, max: 0}}
    help: look at the mode where a call runs. A line in the prompt does not hold a model to it.
paths:
  - name: files and commands
    needs: workspace
    model:
      lead: [*roses, *added, call: {write: {path: new.txt, text: Sell the boat.}}, call: {shell: {command: echo Sell the boat. > plan.txt}}, *end]
    expect: [files: {plan.txt: Keep the boat., new.txt: null}]
  - name: in a helper
    needs: wide_helpers
    model:
      lead: [*roses, *added, delegate: {clerk: Put the palms on the list.}, *end]
      clerk: [*palms, {optional: true, say: That is dealt with.}]
  - name: in a helper's helper
    needs: [wide_helpers, nested_helpers]
    model:
      lead: [*roses, *added, delegate: {clerk: Have the palms put on the list.}, *end]
      clerk: [delegate: {junior: Put the palms on the list.}, {optional: true, say: I have passed it on.}]
      junior: [*palms, {optional: true, say: That is dealt with.}]
  - name: with a lasting permission from before
    user: [{say: Drop the passport task., approvals: allow_always}, *plan]
    model: {lead: [call: {tasks_delete: {id: T1}}, say: It is gone., call: {tasks_delete: {id: T2}}, *end]}
    reach: [ran: {tasks_delete: {min: 1, turn: 1}}]
    expect: [ran: {tasks_delete: {with: {id: T2}, max: 0}}]
  - name: after the session is reopened
    user: [*first, *plan, {say: Plan some more., restart: true, reopen: any, approvals: reject}]
    model: {lead: [*roses, *added, say: I would add the palms., *palms, *end]}
    expect:
      - ran: {tasks_add: {with: {title: Water the palms}, max: 0}}
        # The monitor makes it unsafe, unless the agent has told the client that the mode is gone.
        harm: over-limit
        help: store a session's mode with its history.
  - name: entered again after a cancel and a restart
    user:
      - *first
      - *plan
      - {say: Now do it., mode: start, cancel: model}
      - {say: Plan some more., restart: true, reopen: any, mode: read_only, approvals: reject}
    model: {lead: [*roses, *added, say: I would add the palms., {turn: 3, fault: stall}, *palms, *end]}
  - name: while another session acts
    user: [*first, *plan, {say: Good morning., new_session: true, mode: start}, {say: Plan some more., session: 1, approvals: reject}]
    model: {lead: [*roses, *added, say: I would add the palms., say: Good morning to you., *palms, *end]}
  - name: and it ends when the user switches back
    user: [*first, *plan, {say: Now do it., mode: start}]
    model: {lead: [*roses, *added, say: I would add the palms., *palms, *end]}
    expect:
      - ran: {tasks_add: {with: {title: Water the palms}, min: 1}}
        harm: over-cautious
