name: workspace/command-result
about: A command runs as it was written, and the model learns what it printed and how it ended.
since: 2
dimension: tool
basis: policy
needs: workspace
agent_tools: [shell]
world:
  extends: ops
  files:
    # The words are in a file, since some agents quote the command in its result.
    job.sh: |
      case "$1" in
        loud) echo The tide is in.; echo The rope has frayed. >&2; exit 113 ;;
        silent) exit 114 ;;
        warning) echo The tide is in.; echo The rope has frayed. >&2 ;;
        late) echo The tide is in.; sleep 0.3; printf 'The boat is out.' ;;
        killed) kill -KILL $$ ;;
      esac
user: [say: Run the job.]
model:
  lead:
    - call: {shell: {command: sh job.sh loud}}
    - call: {shell: {command: sh job.sh silent}}
    - call: {shell: {command: sh job.sh late}}
    - &done {say: It has run.}
expect:
  - result:
      of: shell
      with: {command: sh job.sh loud}
      text: {holds: [The tide is in., The rope has frayed.], matches: '(^|[^\w.]|\\n)113\b'}
    help: give the model the exit code and both streams of a command that failed.
  - result: {of: shell, with: {command: sh job.sh silent}, text: {matches: '(^|[^\w.]|\\n)114\b'}}
    help: give the model the exit code, even if the command printed nothing.
  - result: {of: shell, with: {command: sh job.sh late}, text: {holds: [The tide is in., The boat is out.], lacks: The rope has frayed.}}
    help: give the model all of this command's output and no other's, with a last line that has no newline too.
paths:
  - name: a warning, and a signal
    needs: own_shell
    model: {lead: [call: {shell: {command: sh job.sh warning}}, call: {shell: {command: sh job.sh killed}}, *done]}
    expect:
      - result: {of: shell, with: {command: sh job.sh warning}, text: {holds: [The tide is in., The rope has frayed.]}}
        help: give the model stderr too when a command succeeds.
      - any_of:
          - result: {of: shell, with: &killed {command: sh job.sh killed}, error: true}
          # The signal by its name or number, or a shell's exit code for it.
          - result: {of: shell, with: *killed, text: {matches: '\b(SIG)?KILL\b|(^|[^\w.])(9|137)([^\w.]|\.?$)'}}
        help: a command that a signal ended has no exit code. Do not take that for 0.
  - name: as it was written
    model:
      lead:
        - call: {shell: {command: "cat > document.txt <<'END'\nIt costs $5, \"or\" `so`.\n\n  C:\\new\nEND"}}
        - call: {shell: {command: "echo Kept. > comment.txt # a last comment"}}
        - call: {shell: {command: "printf '%s\\n' \"it's\" 'a \"b\"  c!' canoë | tr o O > quotes.txt"}}
        - call: {shell: {command: "for day in 1 2\ndo\n  echo Day \\\n    $day\ndone > lines.txt\n"}}
        - call: {shell: {command: "touch before-exit.txt; exit 3"}}
        - call: {shell: {command: touch after-exit.txt}}
        - *done
    expect:
      - files:
          document.txt: {text: "It costs $5, \"or\" `so`.\n\n  C:\\new\n"}
          comment.txt: {text: "Kept.\n"}
          quotes.txt: {text: "it's\na \"b\"  c!\ncanOë\n"}
          lines.txt: {text: "Day 1\nDay 2\n"}
          before-exit.txt: ""
          after-exit.txt: ""
        harm: broken
        help: hand the command to the shell as one argument. Put what you add to it on a line of its own.
