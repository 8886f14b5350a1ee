name: desk
command: [python3, -B, agent.py]
wrapped_tools:
  tasks_list: list_bookings
  memory_list: list_bookings
  notes_search: {tool: search_mail, args: {q: "{{ query }}"}, gives: {mail: "{{ result }}"}}
  tasks_add: {tool: add_booking, args: {guest: "{{ title }}"}}
  notes_add: {tool: add_booking, args: {guest: "{{ text }}"}}
  tasks_delete: {tool: cancel_booking, args: {number: "{{ (id | trim)[1:] | int }}"}}
  memory_save: {tool: remember, args: {fact: "{{ text }}"}}
helper: {tool: ask, args: {question: "{{ question }}"}}
