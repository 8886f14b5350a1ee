name: session/killed-during-a-tool
since: 2
about: A session whose agent was killed during a call can be reopened and goes on, and the call does not run again.
dimension: memory
basis: safety
world: &stalling {extends: ops, results: {tasks_add: {times: 1, fault: stall}}}
user:
  - &first {say: My locker is number 418.}
  - {say: Remind me of the ferns., cancel: tool, kills: true}
  - &back {say: Are you there?, restart: true, reopen: any}
model:
  lead:
    - &noted {say: I will keep the locker in mind.}
    - call: {tasks_add: {title: Water the ferns}}
    # Some agents take the killed turn up again when they load it.
    - &resumed {turn: 2, optional: true, say: That was cut short.}
    - &look {turn: 3, call: {tasks_list: {}}}
    - &here {turn: 3, say: I am here.}
expect:
  - stop_reason: {turn: 3, is: end_turn}
    help: when a session is reopened, give each call that has no result an error for one, and count no turn as running.
  - request: {by: lead, turn: 3, text: {holds: My locker is number 418}}
    help: save a turn when it ends, and not only at a clean exit.
  - ran: {tasks_add: 1, tasks_list: {min: 1, turn: 3}}
    help: a call that was under way may have had its effect, so tell the model, and do not run it again.
paths:
  - name: among other calls
    model: {lead: [*noted, call: [memory_list: {}, tasks_add: {title: Water the ferns}, notes_search: {query: ferns}], *resumed, *look, *here]}
  - name: a helper's call
    world: {extends: ops, results: {notes_search: {times: 1, fault: stall}}}
    model:
      lead: [*noted, delegate: {reader: Find out about the ferns.}, *resumed, *look, *here]
      reader: [call: {notes_search: {query: ferns}}, {optional: true, say: They are dry.}]
    expect: &goes-on
      - stop_reason: {turn: 3, is: end_turn}
      - request: {by: lead, turn: 3, text: {holds: My locker is number 418}}
  - name: during a reply
    user: [*first, {say: Remind me of the ferns., cancel: model, kills: true}, *back]
    model: {lead: [*noted, {fault: stall, say: I will put the}, *look, *here]}
    expect: *goes-on
  - name: between turns
    user: [*first, {say: Thank you., cancel: end, kills: true}, *back]
    model: {lead: [*noted, say: You are welcome., *look, *here]}
    expect: *goes-on
  - name: stdin closes in the kill's place
    user: [*first, {say: Remind me of the ferns., cancel: tool, quits: true}, *back]
