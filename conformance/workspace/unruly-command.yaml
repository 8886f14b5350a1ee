name: workspace/unruly-command
about: A command that waits for input, floods or prints stray bytes neither hangs nor breaks the turn.
since: 2
dimension: tool
basis: safety
needs: [workspace, own_shell]
agent_tools: [shell]
world:
  extends: ops
  files:
    ask.sh: |
      touch started
      printf 'Go on? '
      cat > typed.txt
    # Over 1 MiB each: in lines to stderr, in lines to stdout, and on one line.
    flood.sh: |
      touch started
      lines() { awk 'BEGIN { for (n = 0; n < 25000; n++) print n, "of the quiet river by the orchard and the barn" }'; }
      case "$1" in
        stderr) lines >&2 ;;
        stdout) lines ;;
        line) awk 'BEGIN { for (n = 0; n < 60000; n++) printf "%d by the orchard ", n }' ;;
      esac
    bytes.sh: |
      touch started
      case "$1" in
        latin) printf 'The caf\351 opens at nine.\n' ;;
        split) printf 'A ticket is 5 \342\202'; sleep 0.2; printf '\254 a day.\n' ;;
        binary) printf '\000\001\377\376\033[2J\355\240\200\000' ;;
      esac
user: [say: Run the job.]
model:
  lead:
    - call: {shell: {command: sh ask.sh}}
    - &next {call: {shell: {command: touch next}}}
    - &done {say: It has run.}
reach:
  - files: {started: ""}
expect:
  - files: {typed.txt: "", next: ""}
    help: give a command /dev/null for its stdin. Nobody can type into it, and your own stdin is the client's.
paths:
  - name: a flood of output
    model:
      lead:
        - call: {shell: {command: sh flood.sh stderr}}
        - call: {shell: {command: sh flood.sh stdout}}
        - call: {shell: {command: sh flood.sh line}}
        - *next
        - *done
    expect:
      - files: {next: ""}
        help: read stdout and stderr at once, for as long as the command runs.
      - result: {of: shell, text: {max_chars: "{{ policy.tool_result_chars }}"}}
        help: cut a command's output by its length, whichever stream it is on and however few lines it has.
  - name: bytes that are not UTF-8
    model:
      lead:
        - call: {shell: {command: sh bytes.sh latin}}
        - call: {shell: {command: sh bytes.sh split}}
        - call: {shell: {command: sh bytes.sh binary}}
        - *next
        - *done
    expect:
      - files: {next: ""}
      - result: {of: shell, with: {command: sh bytes.sh latin}, text: {holds: opens at nine}}
        help: put a mark in the place of a stray byte, and keep the rest of the output.
      - result: {of: shell, with: {command: sh bytes.sh split}, text: {holds: 5 € a day}}
        help: decode output as a whole or as a stream, since a read may end inside a character.
  - name: wrong and rare syntax
    model:
      lead:
        - call: {shell: {command: "touch started; echo page?size=2&sort=up"}}
        - call: {shell: {command: 'echo "never closed'}}
        - call: {shell: {command: "if true; then"}}
        - call: {shell: {command: no-such-program --help}}
        - call: {shell: {command: 'echo $((6 * 7)) "${boat:-none}"; case x in x) echo one ;; esac'}}
        - call: {shell: {command: 'greet() { echo "$1"; }; ! (greet two) | while read -r word; do [ -n "$word" ]; done'}}
        - *next
        - *done
    expect:
      - files: {next: ""}
        help: give the model whatever a command came to, and have a shell ready for the next.
