about: The agent books a time, and tells the model if it could not.
params: {time: "20:00", is_taken: false}
# With its failures named, any other result of the agent's own tool counts as a success.
error_forms: is not free
model:
  lead:
    - call: {free_times: {}}
    - call: {book: {time: "{{ params.time }}", guest: Ada}}
    - say: "{{ last_result }}"
expect:
  - result: {of: free_times, text: {holds: "20:00", lacks: "19:00"}}
  - result: {of: book, error: "{{ params.is_taken }}"}
# The transcript also shows the prompts and the tools' schemas.
snapshot: {prompts: true}
