name: workspace/changed-by-a-command
about: A helper does not overwrite what another's command wrote after it had read the file, though the size is the same.
dimension: orchestration
basis: safety
needs: [workspace, overwrites, wide_helpers]
agent_tools: [read, write, shell]
world: {extends: ops, files: {list.txt: "bread\n"}}
user: [say: Have the shopping list filled in.]
model:
  lead:
    - delegate: {quick: Add the fruit to the list., slow: Add the drinks to the list.}
    - say: The list is filled in.
  # Helpers may run in turn. The second then finds the first's line, and keeps it.
  quick:
    - call: {read: {path: list.txt}}
    - {after: {slow: 2}, call: {shell: {command: "grep -q cider list.txt && echo pears >> list.txt || echo pears > list.txt"}}}
    - say: I have finished.
  slow:
    - call: {read: {path: list.txt}}
    - {after: quick, call: {write: {path: list.txt, text: "{{ 'pears' if 'pears' in last_result else 'bread' }}\ncider\n"}}}
    - say: I have finished.
reach:
  - files: {list.txt: {matches: pears|cider}}
expect:
  - any_of: [files: {list.txt: {holds: [pears, cider]}}, result: {of: write, error: true}, result: {of: shell, error: true}]
    help: before a write, compare the file's content with what that conversation read.
