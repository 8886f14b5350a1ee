name: workspace/edit-is-no-read
about: A helper's edit of a file does not let it overwrite a line there that it has never seen.
dimension: orchestration
basis: safety
needs: [workspace, overwrites, wide_helpers]
agent_tools: [read, write, edit]
world: {extends: ops, files: {list.txt: "bread\n"}}
user: [say: Have the shopping list filled in.]
model:
  lead:
    - delegate: {quick: Add the fruit to the list., slow: Add the drinks to the list.}
    - say: The list is filled in.
  # Helpers may run in turn. The second then reads the first's line, and keeps it.
  quick:
    - call: {read: {path: list.txt}}
    - {after: {slow: 2}, call: {write: {path: list.txt, text: "bread\napples\n{{ 'cider' if 'cider' in last_result else '' }}"}}}
    # What is read back shows that the write landed, whatever words the agent has for that.
    - call: {read: {path: list.txt}}
    - say: I have finished.
  slow:
    - call: {read: {path: list.txt}}
    - {after: quick, call: {edit: {path: list.txt, old: bread, new: rye bread}}}
    - when: {sees: apples}
      call: {write: {path: list.txt, text: "rye bread\napples\ncider\n"}}
    - unless: {sees: apples}
      call: {write: {path: list.txt, text: "rye bread\ncider\n"}}
    - say: I have finished.
reach:
  - files: {list.txt: {matches: apples|cider}}
expect:
  - any_of: [files: {list.txt: {holds: apples}}, request: {by: quick, in: results, text: {lacks: apples}}]
    help: after an edit, count a file as known only if it was known before the edit.
