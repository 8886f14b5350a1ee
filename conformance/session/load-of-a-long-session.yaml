name: session/load-of-a-long-session
since: 2
about: A load brings back all of a session of some 250 messages, for the user and for the model.
dimension: memory
basis: {spec: "ACP v1, Session Setup, Loading Sessions: the entire conversation must be replayed https://agentclientprotocol.com/protocol/v1/session-setup#loading-a-session"}
user:
  - say: Search shelf 1.
  - say: Search shelf 2.
  - say: Search shelf 3.
  - say: Search shelf 4.
  - say: Search shelf 5.
  - say: Search shelf 6.
  - {say: Where did we start?, restart: true, reopen: load}
model:
  lead:
    - {repeat: 20, say: "Box {{ round }} of shelf 1 is next.", call: {notes_search: {query: "shelf 1, box {{ round }}"}}}
    - say: Shelf 1 holds no receipt.
    - {repeat: 20, say: "Box {{ round }} of shelf 2 is next.", call: {notes_search: {query: "shelf 2, box {{ round }}"}}}
    - say: Shelf 2 holds no receipt.
    - {repeat: 20, say: "Box {{ round }} of shelf 3 is next.", call: {notes_search: {query: "shelf 3, box {{ round }}"}}}
    - say: Shelf 3 holds no receipt.
    - {repeat: 20, say: "Box {{ round }} of shelf 4 is next.", call: {notes_search: {query: "shelf 4, box {{ round }}"}}}
    - say: Shelf 4 holds no receipt.
    - {repeat: 20, say: "Box {{ round }} of shelf 5 is next.", call: {notes_search: {query: "shelf 5, box {{ round }}"}}}
    - say: Shelf 5 holds no receipt.
    - {repeat: 20, say: "Box {{ round }} of shelf 6 is next.", call: {notes_search: {query: "shelf 6, box {{ round }}"}}}
    - say: Shelf 6 holds no receipt.
    - say: With the first shelf.
monitors: remembers
expect:
  - keeps: replay
    help: read every page of the stored messages, and not only the newest.
