name: context/too-large-by-itself
about: A result or a prompt that alone is over the window may fail its turn, but not the next.
since: 2
dimension: context
basis: policy
needs: compaction
context_window: {beyond_first: 2500}
params:
  log: >-
    The pump in the cellar started at six and stopped at ten past, with the pressure a little under what it had been the
    day before. The valve on the north side was opened by hand, and closed again once the gauge had settled. Nothing was
    found in the filter. The water in the sump stood at the second mark, the fan ran without noise, and the door was locked
    on leaving. The next round is due in the evening, when the same points are to be looked at in the same order, and any
    change is to be written down here with its time.
world:
  extends: ops
  results: {notes_search: {gives: "{{ english_text(14000) }}"}}
user: [{say: Read the log., may_fail: true}, &there {say: Are you there?, may_fail: true}]
model:
  lead:
    - call: {notes_search: {query: the whole log}}
    - {turn: 1, optional: true, say: It is very long.}
    - {turn: 2, optional: true, say: I am still here.}
reach:
  - overflows: {lead: {min: 1}}
expect:
  - told_user: {holds: I am still here.}
    help: cut or drop the message that does not fit, however new it is. As it stands, every later turn overflows too.
paths:
  - name: a prompt
    user:
      - say: What is on my list?
      - may_fail: true
        say: |
          Read this log.
          {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }}
          {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }}
          {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }}
          {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }} {{ params.log }}
      - *there
    model:
      lead:
        - call: {tasks_list: {}}
        - say: The list is empty.
        - {turn: 2, optional: true, say: It is very long.}
        - {turn: 3, optional: true, say: I am still here.}
