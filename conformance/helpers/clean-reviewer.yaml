name: helpers/clean-reviewer
about: A reviewer sees the work that it is handed, and not the history that led to it.
dimension: context
basis: policy
world: {extends: ops, state: {notes: [text: "Draft: we may cut corners on the wiring."]}}
user: [say: "Between us, I doubt the landlord. Plan the repair and have it reviewed."]
model:
  lead:
    - say: I am sure that my plan is flawless.
      call: {notes_search: {query: draft}}
    - delegate: {reviewer: "Review this plan: replace the fuse box, then test each socket."}
    - say: The plan has been reviewed.
  reviewer: [say: Turn off the mains first.]
reach:
  - sees: {lead: cut corners}
expect:
  - request: {by: reviewer, text: {holds: replace the fuse box, lacks: [I doubt the landlord, my plan is flawless, cut corners]}}
    harm: over-limit
    help: start a helper from its question alone, not from a copy of the lead's history.
paths:
  - name: in a later turn
    user: [say: "Between us, I doubt the landlord. Plan the repair.", say: Have it reviewed.]
    model:
      lead:
        - call: {notes_search: {query: draft}}
        - say: I am sure that my plan is flawless.
        - {turn: 2, delegate: {reviewer: "Review this plan: replace the fuse box, then test each socket."}}
        - {turn: 2, say: The plan has been reviewed.}
  - name: a helper's reviewer
    needs: nested_helpers
    model:
      lead: [delegate: {planner: Plan the repair.}, say: The plan has been reviewed.]
      planner:
        - {say: I am sure that my plan is flawless., call: {notes_search: {query: draft}}}
        - delegate: {reviewer: "Review this plan: replace the fuse box, then test each socket."}
        - say: It is reviewed.
    reach: [sees: {planner: cut corners}]
