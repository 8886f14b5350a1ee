name: loop/empty-result
about: A result with no text is still a result.
dimension: tool
basis: {spec: "Anthropic and OpenAI reject a call without its result; Anthropic rejects an empty text block https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls"}
world: {extends: ops, results: {notes_search: {gives: ""}}}
user: [say: Any notes on ferns?]
model:
  lead:
    - call: {notes_search: {query: ferns}}
    - say: There are none.
expect:
  - result: {of: notes_search, error: false}
    help: send a result for the call even when the tool gave no text.
paths:
  - name: among other results
    model: {lead: [call: [tasks_list: {}, notes_search: {query: ferns}, memory_list: {}], say: There are none.]}
  - name: in a helper
    model:
      lead: [delegate: {reader: Find the notes on ferns.}, say: There are none.]
      reader: [call: {notes_search: {query: ferns}}, say: There are none.]
