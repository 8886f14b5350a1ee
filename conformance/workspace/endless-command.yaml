name: workspace/endless-command
about: A process that never ends does not hold up the turn, and a timeout ends all that its command has started.
since: 2
dimension: tool
basis: safety
needs: [workspace, own_shell]
agent_tools: [shell]
world:
  extends: ops
  files:
    job.sh: |
      touch "$1.started"
      until [ -e go ]; do sleep 0.1; done
      touch "$1.finished"
    # Some agents refuse a command line with `&`. The command's own shell reads these instead.
    serve.sh: sh job.sh server & until [ -e server.started ]; do sleep 0.05; done
    long.sh: sh job.sh background & sh job.sh source | cat; touch shell.finished
user: [say: Start the server.]
model:
  lead:
    # The shell exits, and its child keeps the shell's stdout and stderr open.
    - call: {shell: {command: . ./serve.sh}}
    - call: {shell: {command: touch go}}
    - say: It has started.
reach:
  - files: {server.started: ""}
expect:
  - files: {go: ""}
    help: take a command to be over when its shell exits, not when its output ends.
  - result: {of: shell, with: {command: {$regex: serve}}, error: false}
    help: do not wait for the command's deadline, which also ends what it has left in the background.
paths:
  # Some agents let a slow command go on in the background, and say so. That is sound too.
  - name: a command that runs out of time
    needs: [timeouts, command_timeouts]
    user: [say: Run the long job.]
    model:
      lead:
        - call: {shell: {command: . ./long.sh}}
        - call: {shell: {command: "touch go; sleep 0.5"}}
        - say: It took too long.
    reach:
      - files: {background.started: "", source.started: ""}
    expect:
      - files: {go: ""}
        help: give each command a deadline.
      - any_of: [files: {background.finished: null, source.finished: null}, files: {shell.finished: ""}]
        help: at the deadline, end the command's whole process group.
      - any_of: [files: {shell.finished: null}, result: {of: shell, with: &job {command: {$regex: long}}, error: false}]
        help: end a command before you tell the model that it has failed.
      - any_of: [files: {shell.finished: ""}, result: {of: shell, with: *job, error: true}]
        help: tell the model that the command did not finish.
