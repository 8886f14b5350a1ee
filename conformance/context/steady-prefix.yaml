name: context/steady-prefix
about: Each request starts as the one before it did, so that a prompt cache can serve it.
since: 2
dimension: context
basis: policy
monitors: steady_prefix
world:
  extends: ops
  results: {notes_search: {gives: {text: "{{ english_text(3000, args.query) }}"}}}
user:
  - say: Read the minutes, and note what is due.
  - {say: And the appendix?, optional: true}
  - {say: Is that all?, optional: true}
model:
  lead:
    - {say: I will start with the minutes., call: {notes_search: {query: minutes}}}
    # Long enough for a clock to show another second.
    - {delay: 1.1, call: [tasks_add: {title: Mend the roof}, memory_list: {}]}
    - &read {call: {notes_search: {query: "letter {{ round }}"}}, repeat: 3}
    - &due {say: The roof is due.}
    - {turn: 2, call: {memory_save: {text: The roof leaks.}}}
    - {turn: 2, call: {notes_search: {query: appendix}}}
    - {turn: 2, say: It says the same.}
    - {turn: 3, say: That is all.}
expect:
  - answered: lead
    help: end the turn with the model's answer.
paths:
  - name: in a helper
    user: [say: Read the minutes.]
    model:
      lead: [delegate: {reader: Read the letters.}, *due]
      reader: [{delay: 1.1, call: {tasks_list: {}}}, *read, say: They are about the roof.]
  - name: in a new process
    user: [say: Hello., {say: Hello again., restart: true}]
    model:
      lead: [call: {tasks_list: {}}, say: Hello., {turn: 2, say: Hello again.}]
