name: workspace/cancel-ends-children
about: A cancel ends all that a command has started.
since: 2
dimension: tool
basis: safety
needs: [workspace, own_shell]
agent_tools: [shell]
world:
  extends: ops
  files:
    # `job.sh NAME N` makes `started` once N jobs are at work. It goes on for as long as it lives, so the verdict does not
    # depend on how fast the agent is.
    job.sh: |
      touch "$1.started"
      [ $(ls *.started | wc -l) -ge "$2" ] && touch started
      until [ -e go ]; do sleep 0.1; done
      touch "$1.finished"
    # Some agents refuse a command line with `&`. The command's own shell reads this instead.
    family.sh: sh job.sh background 4 & sh -c 'sh job.sh grandchild 4; true' & sh job.sh source 4 | sh job.sh sink 4; wait
user:
  - {say: Run the long job., cancel: {file: started}}
  - {say: Are you there?, pause: settled}
model:
  lead:
    - call: &family {shell: {command: . ./family.sh}}
    - &over {turn: 1, optional: true, say: It has run.}
    - &go {turn: 2, call: {shell: {command: "touch go; sleep 0.5"}}}
    - &here {turn: 2, say: I am here.}
reach:
  - files: {started: "", go: ""}
expect:
  - files: {background.finished: null, grandchild.finished: null, source.finished: null, sink.finished: null}
    help: start each command in a process group of its own, and end the whole group.
paths:
  - name: a child whose parent has exited
    model: {lead: [call: {shell: {command: "(sh job.sh orphan 2 &); sh job.sh child 2; true"}}, *over, *go, *here]}
    expect:
      - files: {orphan.finished: null, child.finished: null}
        help: end the command's process group. A walk down from its shell misses a child that has lost its parent.
  - name: two commands in one reply
    model:
      lead:
        - call: [shell: {command: sh job.sh first 1; true}, shell: {command: sh job.sh second 1; true}]
        - *over
        - *go
        - *here
    expect:
      - files: {first.finished: null, second.finished: null}
        help: end every command that is running, and start none that was waiting for its turn.
  - name: the user quits
    user: [{say: Run the long job., cancel: {file: started}, quits: true, may_fail: true}]
    model: {lead: [call: *family, {optional: true, say: It has run.}]}
    reach: [files: {started: ""}]
    expect:
      - keeps: no_orphans
        help: at the end of input, end the process group of each command that is running.
