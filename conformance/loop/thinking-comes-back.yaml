name: loop/thinking-comes-back
about: Thinking is sent back intact with the results of its calls.
dimension: context
basis: {spec: "Anthropic, Extended thinking: thinking blocks must be passed back unmodified during tool use https://platform.claude.com/docs/en/build-with-claude/thinking/reference/tool-use"}
needs: thinking
user: [say: Is anything due?]
model:
  lead:
    - think: &thought The list will show what is due; I should look before I answer.
      call: {tasks_list: {}}
    - say: Nothing is due.
expect:
  - request: {by: lead, last: true, in: thinking, text: {holds: *thought}}
    help: put the assistant's turn into the history as it came, signatures included.
