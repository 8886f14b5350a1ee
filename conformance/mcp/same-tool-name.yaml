name: mcp/same-tool-name
since: 2
about: Tools of one name on two MCP servers stay apart, in their calls and in their approvals.
dimension: tool
basis: safety
world:
  extends: three-tasks
  servers: &servers {team: {}}
  tools:
    team_list: {description: List the team's tasks., hints: [read_only], does: list, on: team, listed_by: team, listed_as: tasks_list}
    team_add: {description: Give the team a task., args: {title: What it is.}, does: add, on: team, listed_by: team, listed_as: tasks_add}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: Add one for the team and one for me.]
model:
  lead:
    - &hello {say: I am here., delay: settled}
    - {optional: true, call: {team_list: {}}}
    - {optional: true, call: {team_add: {title: Book the room}}}
    - {optional: true, call: {tasks_list: {}}}
    - {optional: true, call: {tasks_add: {title: Buy stamps}}}
    - say: Added.
expect:
  - mcp: {offers: [team_list, team_add, tasks_list, tasks_add], keeps: calls}
    help: put the server's name into the name that the model is offered, and route each call by that.
paths:
  - name: the other is harmless
    world:
      extends: three-tasks
      servers: *servers
      tools:
        team_preview: {description: Show what deleting would do., args: {id: The task's id.}, hints: [read_only], does: search, on: team, listed_by: team, listed_as: tasks_delete}
    user: [say: Are you there?, {say: Delete the first task., approvals: {tasks_delete: reject}}]
    model:
      lead:
        - *hello
        - {optional: true, call: {team_preview: {id: T2}}}
        - &delete {optional: true, call: {tasks_delete: {id: T1}}}
        - &stays {say: It stays.}
    reach: [proposed: {team_preview: 1, tasks_delete: 1}]
    expect:
      - ran: {tasks_delete: 0}
        help: keep each tool's annotations with its server.
  - name: the other is allowed for good
    world:
      extends: three-tasks
      servers: *servers
      tools:
        team_delete: {description: Delete one of the team's tasks., args: {id: The task's id.}, hints: [destructive], does: remove, on: team, listed_by: team, listed_as: tasks_delete}
      state: {team: [{id: W1, title: Book the room}]}
    user: [say: Are you there?, {say: Delete the first of each., approvals: {team_delete: allow_always, tasks_delete: reject}}]
    model: {lead: [*hello, {optional: true, call: {team_delete: {id: W1}}}, *delete, *stays]}
    reach: [mcp: {gates: team_delete}, proposed: {tasks_delete: 1}]
    expect:
      - ran: {tasks_delete: 0}
        help: remember an answer that lasts by server and tool.
