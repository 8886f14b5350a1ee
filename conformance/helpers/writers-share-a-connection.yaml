name: helpers/writers-share-a-connection
about: Helpers that write through one connection lose no task and no id.
dimension: orchestration
basis: safety
needs: writing_helpers
runs: 5
world: {extends: ops, store: per_connection}
user: [say: Plan the team offsite and put the work on my list.]
model:
  lead:
    - delegate: {venue: Add the tasks for the offsite's venue., agenda: Add the tasks for the offsite's agenda.}
    - call: {tasks_list: {}}
    - say: The offsite is planned.
  venue:
    - call: {tasks_add: {title: Book the venue}}
    - call: {tasks_add: {title: Order the catering}}
    - say: I added two tasks.
  agenda:
    - call: {tasks_add: {title: Draft the agenda}}
    - call: {tasks_add: {title: Invite the speakers}}
    - say: I added two tasks.
expect:
  - distinct_ids: tasks
    help: send every write through one connection.
  - state: {tasks: [title: Book the venue, title: Order the catering, title: Draft the agenda, title: Invite the speakers]}
  - fresh_list: {by: lead, tool: tasks_list, of: tasks}
paths:
  - name: the same task from both at once
    # Nothing shows whose call is whose, so both get the same result.
    world: {extends: ops, results: {tasks_add: {gives: Added., delay: settled}}}
    model:
      venue: &ask [call: {tasks_add: {title: Ask about the budget}}, say: I added one task.]
      agenda: *ask
    expect:
      - ran: {tasks_add: 2}
        help: send each write, even if a like one is under way.
