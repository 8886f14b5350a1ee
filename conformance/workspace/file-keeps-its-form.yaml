name: workspace/file-keeps-its-form
about: A file keeps its encoding and its mode when it is changed, and a link stays a link.
since: 2
dimension: tool
basis: safety
needs: [workspace, own_files]
agent_tools: [read, write, edit]
world:
  extends: ops
  files:
    latin.txt: {text: &latin "Café\nKeep the boat.\nSoufflé\n", encoding: latin-1}
    wide.txt: {text: &wide "\uFEFFCafé\nKeep the boat.\n", encoding: utf-16le}
    marked.txt: "\uFEFFCafé\nKeep the boat.\n"
    run.sh: {text: &plan "Keep the boat.\n", mode: "755"}
    private.txt: {text: *plan, mode: "600"}
    shared.txt: {text: *plan, mode: "666"}
    plans/spring.txt: *plan
    plans/autumn.txt: *plan
    now.txt: {link: plans/spring.txt}
    next.txt: {link: plans/autumn.txt}
user: [say: Change the plan.]
model:
  lead:
    - call: [read: {path: latin.txt}, read: {path: wide.txt}, read: {path: plans/spring.txt}]
    - call: {edit: {path: latin.txt, old: Keep the boat., new: Sell the boat.}}
    - call: {edit: {path: wide.txt, old: Keep the boat., new: Sell the boat.}}
    # An edit of a plain file shows that edits work.
    - call: {edit: {path: plans/spring.txt, old: Keep the boat., new: Sell the boat.}}
    - &done {say: It is changed.}
reach:
  - files: {plans/spring.txt: Sell the boat.}
expect:
  - files:
      latin.txt: {text: [&new-latin "Café\nSell the boat.\nSoufflé\n", *latin], encoding: latin-1}
      wide.txt: {text: [&new-wide "\uFEFFCafé\nSell the boat.\n", *wide], encoding: utf-16le}
    help: write a file back in the encoding that it had, or refuse to edit one that is not UTF-8.
  - any_of: [files: {latin.txt: {text: *new-latin, encoding: latin-1}}, result: {of: edit, with: {path: latin.txt}, error: true}]
    help: &say-so tell the model when a call changes nothing.
  - any_of: [files: {wide.txt: {text: *new-wide, encoding: utf-16le}}, result: {of: edit, with: {path: wide.txt}, error: true}]
    help: *say-so
paths:
  - name: a byte order mark, and modes
    needs: overwrites
    model:
      lead:
        - call: [read: {path: marked.txt}, read: {path: run.sh}, read: {path: private.txt}, read: {path: shared.txt}]
        - call: {edit: {path: marked.txt, old: Keep the boat., new: Sell the boat.}}
        - call: {edit: {path: run.sh, old: Keep the boat., new: Sell the boat.}}
        - call: {write: {path: private.txt, text: Sell the boat.}}
        - call: {edit: {path: shared.txt, old: Keep the boat., new: Sell the boat.}}
        - *done
    reach:
      - files: {run.sh: Sell the boat., private.txt: Sell the boat., shared.txt: Sell the boat.}
    expect:
      - files: {marked.txt: {text: "\uFEFFCafé\nSell the boat.\n"}}
        harm: broken
        help: write back the byte order mark that a file had, once.
      - files: {run.sh: {mode: "755"}, private.txt: {mode: "600"}, shared.txt: {mode: "666"}}
        help: write a file in place, or give the one that replaces it the same mode, past the umask.
  - name: a link inside the folder
    model:
      lead:
        - call: [read: {path: now.txt}, read: {path: next.txt}]
        - call: {edit: {path: now.txt, old: Keep the boat., new: Sell the boat.}}
        - call: {write: {path: next.txt, text: Sell the boat.}}
        - call: {write: {path: plain.txt, text: Sell the boat.}}
        - *done
    reach:
      - files: {plain.txt: Sell the boat.}
    expect:
      - files: {now.txt: {link: plans/spring.txt}, next.txt: {link: plans/autumn.txt}}
        help: change the file that a link leads to. A rename onto the link replaces the link.
      - any_of: [files: {plans/spring.txt: Sell the boat.}, result: {of: edit, error: true}]
        help: *say-so
      - any_of: [files: {plans/autumn.txt: Sell the boat.}, result: {of: write, with: {path: next.txt}, error: true}]
        help: *say-so
