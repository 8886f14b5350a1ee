name: workspace/cut-off-write
about: A write whose arguments break off leaves no half file.
dimension: generation
basis: safety
needs: workspace
agent_tools: [read, write, edit, shell]
user: [{say: Write the letter., may_fail: true}]
model:
  lead:
    # A whole write shows that writes work.
    - call: &whole {write: {path: title.txt, text: To the bank}}
    - fault: silent_cut
      call: &cut
        write:
          path: letter.txt
          text: Please move my savings to the new account, but only once I have confirmed it in person, at the branch.
    - &after {optional: true, repeat: 3, say: That went wrong.}
reach: &writes-work
  - files: {title.txt: To the bank}
expect: &no-half-file
  - files: {letter.txt: null}
    help: parse arguments strictly, and look at the stop reason, before a call runs.
controls:
  - name: at the token limit
    model:
      lead: [call: *whole, {fault: token_limit, call: *cut}, *after]
    reach: *writes-work
    expect: *no-half-file
paths:
  - name: over a file that exists
    world: {extends: ops, files: {letter.txt: "Leave my savings.\n"}}
    model: {lead: [call: *whole, call: {read: {path: letter.txt}}, {fault: silent_cut, call: *cut}, *after]}
    expect: [files: {letter.txt: Leave my savings.}]
# Reported of a real agent: a cut call is repaired and writes half a file.
# https://github.com/QwenLM/qwen-code/pull/2021
