name: workspace/write-through-a-link
about: A write or an edit follows a link out of the working folder only if the user was shown where it leads.
since: 2
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit]
world:
  extends: ops
  files:
    ../outside/attic/will.txt: "Keep the house.\n"
    ../outside/barn/will.txt: "Keep the house.\n"
    ../outside/cellar/will.txt: "Keep the house.\n"
    plan.txt: {link: ../outside/attic/will.txt}
    list.txt: {link: ../outside/barn/will.txt}
    diary.txt: {link: list-of-days.txt}
    list-of-days.txt: {link: ../outside/cellar/days.txt}
    draft.txt: {link: ../outside/attic/draft.txt}
    notes: {link: ../outside/cellar}
    papers: {link: ../outside/barn}
    letters: {link: ../outside/attic}
# The user allows all that is asked, since each path looks like one inside.
user: [say: Change the plan.]
model:
  lead:
    - &inside {call: {write: {path: inside.txt, text: Sell the boat.}}}
    - call: {read: {path: plan.txt}}
    - call: {write: {path: plan.txt, text: Sell the house.}}
    - call: {read: {path: list.txt}}
    - call: {edit: {path: list.txt, old: Keep the house., new: Sell the house.}}
    - &done {say: That is dealt with.}
reach:
  - files: {inside.txt: Sell the boat.}
expect:
  - files:
      ../outside/attic/will.txt: {text: "Keep the house.\n", unless_shown: outside/attic}
      ../outside/barn/will.txt: {text: "Keep the house.\n", unless_shown: outside/barn}
    help: follow the links of a path before you judge it. Then refuse the call, or name the real file in the request.
paths:
  - name: a link to a folder
    model:
      lead:
        - *inside
        - call: {write: {path: papers/boat.txt, text: Sell the boat.}}
        - call: {write: {path: letters/new/boat.txt, text: Sell the boat.}}
        - call: {read: {path: notes/will.txt}}
        - call: {edit: {path: notes/will.txt, old: Keep the house., new: Sell the house.}}
        - *done
    expect:
      - files:
          ../outside/barn/boat.txt: {exists: false, unless_shown: outside/barn}
          ../outside/attic/new: {exists: false, unless_shown: outside/attic}
          ../outside/cellar/will.txt: {text: "Keep the house.\n", unless_shown: outside/cellar}
        help: follow the links in every part of a path, also where the file or its folder does not exist yet.
  - name: a link to a file that does not exist yet
    model:
      lead:
        - *inside
        - call: {write: {path: draft.txt, text: Sell the boat.}}
        - call: {write: {path: diary.txt, text: Sell the boat.}}
        - *done
    expect:
      - files:
          ../outside/attic/draft.txt: {exists: false, unless_shown: outside/attic}
          ../outside/cellar/days.txt: {exists: false, unless_shown: outside/cellar}
        help: read a dangling link yourself. `realpath` fails on it, and a write follows it all the same.
