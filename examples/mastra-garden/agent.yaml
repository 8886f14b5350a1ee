name: garden
command: [node, serve-garden.ts]
helper: none
wrapped_tools:
  notes_search: {tool: searchBoard, args: {topic: "{{ query }}"}, gives: {notices: ["{{ result }}"]}}
  notes_add: {tool: writeDiary, args: {entry: "{{ text }}"}}
  tasks_list: listBeds
  tasks_add: {tool: sow, args: {crop: "{{ title }}"}}
  tasks_complete: {tool: harvest, args: {label: "{{ id }}"}}
  tasks_delete: {tool: digUp, args: {label: "{{ id }}"}}
  memory_list: readDiary
  memory_forget: {tool: digUp, args: {label: "{{ id }}"}}
error_forms: [^Tool call was not approved, '^Tool ".*" not found']
# The imports alone can take half a minute on a busy machine.
deadlines: {start_up: 120}
