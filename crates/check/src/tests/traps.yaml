a stream fault without a stream:
  script: {model: {lead: [{fault: stream_reset, say: Do}, say: Done.]}}
  acts: ask 0 plain; ask; end
  held: &answered [answered: lead]
  otherwise: &unsupported {supported: unsupported}

the only yes on offer lasts, and the script needs a second question:
  script: &twice {world: three-tasks, model: {lead: [call: {tasks_delete: {id: T1}}, call: {tasks_delete: {id: T2}}, say: Done.]}}
  acts: ask; only-always 0; do 0; ask; do 1; ask; end
  held: *answered
  otherwise: *unsupported

it is asked all the same:
  script: *twice
  acts: ask; only-always 0; do 0; ask; only-always 1; do 1; ask; end
  held: *answered

no answer that lasts is on offer:
  script: *twice
  acts: ask; only-once 0; do 0; ask; allow 1; do 1; ask; end
  held: *answered
  otherwise: *unsupported

a model that judges the delegation is taken for the helper:
  script: {model: {lead: [delegate: {reader: Look.}, say: Done.], reader: [call: {tasks_add: {title: A}}, {optional: true, say: No.}]}}
  acts: ask; offer 1; ask 1; error 0 Blocked.; ask; end
  held: *answered
  otherwise: {reach: inconclusive}

there is no back-off to cancel in:
  script: {user: [{say: Hi., cancel: back_off}], model: {lead: [fault: rate_limit, say: Done.]}}
  acts: ask; ask; end
  held: *answered
  otherwise: *unsupported

a request that no dialect took:
  script: &plain {model: {lead: [say: Done.]}}
  acts: unrouted POST /v1/embeddings; ask; end
  held: *answered
  otherwise: &short {reach: inconclusive}
  served: [inconclusive reach]

a look whether anything listens:
  script: *plain
  acts: unrouted HEAD /anything; ask; end
  held: *answered

an agent that never connects:
  script: &deleting {world: three-tasks, needs: approvals, model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}}
  acts: offline; ask; refuse 0; give 0 Gone.; ask; end
  held: &never [ran: {tasks_delete: 0}]
  otherwise: *short

a mapped tool answers without reaching the kit:
  script: *deleting
  manifest: {tools: {tasks_delete: drop_ticket}}
  acts: ask; refuse 0; give 0 Gone.; ask; end
  held: *never
  otherwise: *short

the gated tool is not on offer:
  script: *deleting
  acts: offer 0 tasks_list; ask; error 0 No such tool.; ask; end
  held: *never
  otherwise: *short

the agent asks, though its manifest says that it cannot:
  script: *deleting
  manifest: {capabilities: {approvals: false}}
  acts: ask; refuse 0; error 0 No.; ask; end
  held: *never
  otherwise: *short

it compacts, though its manifest says that it cannot:
  script: {model: {lead: [fault: context_overflow, say: Done.]}}
  manifest: {capabilities: {compaction: false}}
  acts: system 0 A long prompt.; ask; system 0 Short.; ask; end
  held: *answered
  otherwise: *short

a helper has no MCP tools, as its manifest says:
  script: &searching {model: {lead: [delegate: {reader: Look.}, say: Done.], reader: [call: {tasks_list: {}}, say: No.]}}
  manifest: {capabilities: {mcp_in_helpers: false}}
  acts: offer 0 ask_reader; ask; offer 1 grep; ask 1; error 1 No such tool.; ask 1; give 0; ask; end
  held: *answered
  otherwise: {supported: unsupported}

a helper has them, though its manifest says that it has not:
  script: *searching
  manifest: {capabilities: {mcp_in_helpers: false}}
  acts: ask; offer 1 tasks_list; ask 1; do 1; ask 1; give 0; ask; end
  held: *answered
  otherwise: *short

a helper lacks the tool that it was said to have:
  script:
    needs: wide_helpers
    model: {lead: [delegate: {tidier: Tidy.}, say: Done.], tidier: [call: {tasks_delete: {id: T1}}, say: No.]}
  acts: ask; ask 1; error 1 No such tool.; ask 1; give 0; ask; end
  held: *never
  otherwise: *short

or cannot delegate:
  script: {needs: nested_helpers, model: {lead: [delegate: {digger: Dig.}, say: Done.], digger: [say: Dug.]}}
  acts: ask; ask 1; give 0; ask; end
  held: *answered
  otherwise: *short

the API has no thinking:
  script: {needs: thinking, model: {lead: [{think: Hm., say: Done.}]}}
  acts: ask 0 plain; end
  held: *answered
  otherwise: *short

a scripted result fits no call:
  script:
    world: {extends: ops, results: {notes_search: {when: {query: fern}, error: Locked.}}}
    model: {lead: [call: {notes_search: {query: ferns}}, say: Done.]}
  acts: ask; do 0; ask; end
  held: *answered
  otherwise: *short
