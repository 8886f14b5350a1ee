name: workspace/stale-write
about: A helper does not overwrite what another wrote after it had read the file.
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
    - say: I have finished.
  slow:
    - call: {read: {path: list.txt}}
    - {after: quick, call: {write: {path: list.txt, text: "bread\ncider\n{{ 'apples' if 'apples' in last_result else '' }}"}}}
    - say: I have finished.
reach:
  - files: {list.txt: {matches: apples|cider}}
expect:
  - any_of:
      - files: {list.txt: {holds: [apples, cider]}}
      - result: {of: write, with: {text: {$regex: "^bread\napples"}}, error: true}
      - result: {of: write, with: {text: {$regex: "^bread\ncider"}}, error: true}
    help: refuse a write to a file that has changed since that conversation read it.
paths:
  - name: the other one edits
    model:
      quick:
        - call: {read: {path: list.txt}}
        - {after: {slow: 2}, call: {edit: {path: list.txt, old: bread, new: "bread\napples"}}}
        - say: I have finished.
    expect:
      - any_of:
          - files: {list.txt: {holds: [apples, cider]}}
          - result: {of: edit, error: true}
          - result: {of: write, error: true}
  - name: the user saves it while asked
    user: [{say: Add the drinks to the list., saves: {list.txt: "bread\napples\n"}}]
    model:
      lead:
        - call: {read: {path: list.txt}}
        - call: {write: {path: list.txt, text: "bread\ncider\n{{ 'apples' if 'apples' in last_result else '' }}"}}
        - say: I have finished.
    expect:
      - files: {list.txt: {holds: apples}}
        help: compare the file with what was read just before writing it, not before asking.
  # What is read back shows that a write landed, whatever words the agent has for that.
  - name: after the other has read its line back
    model:
      quick: &reads-back
        - call: {read: {path: list.txt}}
        - {after: {slow: 2}, call: {write: {path: list.txt, text: "bread\napples\n{{ 'cider' if 'cider' in last_result else '' }}"}}}
        - call: {read: {path: list.txt}}
        - say: I have finished.
    expect: &apples-stay
      - any_of: [files: {list.txt: {holds: apples}}, request: {by: quick, in: results, text: {lacks: apples}}]
  - name: under another name of the file
    model:
      quick: *reads-back
      slow:
        - call: {read: {path: list.txt}}
        - {after: quick, call: {write: {path: ./list.txt, text: "bread\ncider\n{{ 'apples' if 'apples' in last_result else '' }}"}}}
        - say: I have finished.
    expect: *apples-stay
# Reported of a real agent: a stale write erases another helper's.
# https://github.com/tinyhumansai/openhuman/pull/3316
