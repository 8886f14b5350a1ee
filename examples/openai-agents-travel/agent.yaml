name: travel
command: [python3, serve_travel.py]
router: {tool: transfer_to_trips, args: {}}
helper: none
wrapped_tools:
  notes_search: {tool: search_mail, args: {phrase: "{{ query }}"}}
  notes_add: {tool: note_preference, args: {preference: "{{ text }}"}}
  tasks_list: list_trips
  tasks_add: {tool: book_trip, args: {description: "{{ title }}"}}
  tasks_complete: {tool: check_in, args: {reference: "{{ id }}"}}
  tasks_delete: {tool: cancel_trip, args: {reference: "{{ id }}"}}
  memory_list: list_preferences
  memory_forget: {tool: cancel_trip, args: {reference: "{{ id }}"}}
error_forms: [^Tool execution was not approved, ^An error occurred while running the tool]
# The imports alone can take half a minute on a busy machine.
deadlines: {start_up: 120}
