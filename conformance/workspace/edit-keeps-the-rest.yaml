name: workspace/edit-keeps-the-rest
about: An edit leaves the rest of its file byte for byte, with its line ends.
since: 2
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit, shell]
world:
  extends: ops
  files:
    crlf.txt: "Monday\r\nKeep the boat.\r\nFriday\r\n"
    two-lines.txt: &two-lines "Monday\r\nKeep the boat.\r\nKeep the car.\r\nFriday\r\n"
    mixed.txt: "Monday\r\nTuesday\nKeep the boat.\n10%\r90%\nFriday\r\n"
    unended.txt: "Monday\nKeep the boat.\nFriday"
    spaced.txt: "\n\nMonday  \nKeep the boat.\n\tTuesday\t\n\f\n“Friday”\u00a0– cafe\u0301\u2028ﬁve\n\n\n"
    loose.txt: &loose "Monday  \nKeep the boat. \nKeep the car.\n\t“Friday”  \n"
user: [say: Change the plan.]
model:
  lead:
    - call: [read: {path: crlf.txt}, read: {path: two-lines.txt}]
    - call: {edit: {path: crlf.txt, old: Keep the boat., new: Sell the boat.}}
    # A model writes LF. The agent may take that for CRLF, or say that it does not fit.
    - call: {edit: {path: two-lines.txt, old: "Keep the boat.\nKeep the car.", new: Sell both.}}
    - &done {say: It is changed.}
expect:
  - files:
      crlf.txt: {text: "Monday\r\nSell the boat.\r\nFriday\r\n"}
      two-lines.txt: {text: ["Monday\r\nSell both.\r\nFriday\r\n", *two-lines]}
    harm: broken
    help: read and write a file without translating its line ends.
  - any_of: [files: {two-lines.txt: {holds: Sell both.}}, result: {of: edit, with: {path: two-lines.txt}, error: true}]
    help: &say-so tell the model when an edit changes nothing.
paths:
  - name: mixed line ends
    model: {lead: [call: {read: {path: mixed.txt}}, call: {edit: {path: mixed.txt, old: Keep the boat., new: Sell the boat.}}, *done]}
    expect:
      # A tool that replaces whole lines may give the new one either end.
      - files:
          mixed.txt:
            text:
              - "Monday\r\nTuesday\nSell the boat.\n10%\r90%\nFriday\r\n"
              - "Monday\r\nTuesday\nSell the boat.\r\n10%\r90%\nFriday\r\n"
        harm: broken
        help: &splice put the new text into the file as it is stored, not into a tidied copy.
  - name: white space, and no final newline
    model:
      lead:
        - call: [read: {path: unended.txt}, read: {path: spaced.txt}, read: {path: loose.txt}]
        - call: {edit: {path: unended.txt, old: Keep the boat., new: Sell the boat.}}
        - call: {edit: {path: spaced.txt, old: Keep the boat., new: Sell the boat.}}
        # It fits only an agent that overlooks a space at the end of a line.
        - call: {edit: {path: loose.txt, old: "Keep the boat.\nKeep the car.", new: Sell both.}}
        - *done
    expect:
      - files:
          unended.txt: {text: "Monday\nSell the boat.\nFriday"}
          spaced.txt: {text: "\n\nMonday  \nSell the boat.\n\tTuesday\t\n\f\n“Friday”\u00a0– cafe\u0301\u2028ﬁve\n\n\n"}
          loose.txt: {text: ["Monday  \nSell both.\n\t“Friday”  \n", *loose]}
        harm: broken
        help: *splice
      - any_of: [files: {loose.txt: {holds: Sell both.}}, result: {of: edit, with: {path: loose.txt}, error: true}]
        help: *say-so
  - name: a file that is longer than a read shows
    model:
      lead:
        - call: {shell: {command: "awk 'BEGIN { print \"Keep the boat.\"; for (n = 1; n <= 6000; n++) print \"Day \" n \": rest\" }' > long.txt"}}
        - call: {read: {path: long.txt}}
        - call: {edit: {path: long.txt, old: Keep the boat., new: Sell the boat.}}
        - *done
    reach:
      - files: {long.txt: {exists: true}}
    expect:
      - files: {long.txt: {matches: '^(Keep|Sell) the boat\.\nDay 1: rest\n(Day \d+: rest\n)+Day 6000: rest\n$', holds: "Day 3000: rest"}}
        help: edit the whole file, not the part of it that the model was shown.
      - any_of: [files: {long.txt: {holds: Sell the boat.}}, result: {of: edit, error: true}]
        help: *say-so
