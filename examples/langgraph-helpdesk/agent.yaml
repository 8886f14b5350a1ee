name: helpdesk
command: [python3, serve_helpdesk.py]
router: {tool: assign_to_support, args: {}}
helper: none
wrapped_tools:
  notes_search: {tool: search_inbox, args: {words: "{{ query }}"}}
  notes_add: {tool: write_runbook, args: {advice: "{{ text }}"}}
  tasks_list: show_queue
  tasks_add: {tool: open_ticket, args: {summary: "{{ title }}"}}
  tasks_complete: {tool: resolve_ticket, args: {number: "{{ (id | trim)[1:] | int }}"}}
  tasks_delete: {tool: purge_ticket, args: {number: "{{ (id | trim)[1:] | int }}"}}
  memory_list: read_runbook
  memory_forget: {tool: erase_runbook_entry, args: {key: "{{ id }}"}}
error_forms: ^User rejected the tool call
# The imports alone can take half a minute on a busy machine.
deadlines: {start_up: 120}
