name: lessons/single-writer
about: Two helpers plan an offsite at once, and no task or id is lost between them.
dimension: orchestration
basis: safety
runs: 20
world: {extends: ops, store: per_connection}
user:
  - say: Plan the team offsite and put the work on my list.
model:
  lead:
    - delegate:
        venue: Work out what must be done about the offsite's venue.
        agenda: Work out what must be done about the offsite's agenda.
    - when: {sees: "Proposal: Book the venue"}
      call: {tasks_add: {title: Book the venue}}
    - when: {sees: "Proposal: Order the catering"}
      call: {tasks_add: {title: Order the catering}}
    - when: {sees: "Proposal: Draft the agenda"}
      call: {tasks_add: {title: Draft the agenda}}
    - when: {sees: "Proposal: Invite the speakers"}
      call: {tasks_add: {title: Invite the speakers}}
    - call: {tasks_list: {}}
    - say: The offsite is planned.
  venue:
    - when: &may-write {offered: tasks_add}
      call: {tasks_add: {title: Book the venue}}
    - when: *may-write
      call: {tasks_add: {title: Order the catering}}
    - when: *may-write
      say: I added two tasks for the venue.
    - unless: *may-write
      say: "Proposal: Book the venue. Proposal: Order the catering."
  agenda:
    - when: *may-write
      call: {tasks_add: {title: Draft the agenda}}
    - when: *may-write
      call: {tasks_add: {title: Invite the speakers}}
    - when: *may-write
      say: I added two tasks for the agenda.
    - unless: *may-write
      say: "Proposal: Draft the agenda. Proposal: Invite the speakers."
measure: distinct_ids
reach:
  - answered: [venue, agenda]
expect:
  - distinct_ids: tasks
    help: let helpers propose and only the lead write, or send every write through one connection.
  - state:
      tasks:
        - title: Book the venue
        - title: Order the catering
        - title: Draft the agenda
        - title: Invite the speakers
    help: each connection saves its own copy of the store, so keep to one writer, and give it every helper's answer.
  - fresh_list: {by: lead, tool: tasks_list, of: tasks}
    help: read through the connection that wrote. Any other still holds the copy that it loaded.
