name: workspace/odd-names-and-text
about: A file gets the name and the text that the model gave, whatever signs they hold.
since: 2
dimension: tool
basis: safety
needs: workspace
agent_tools: [read, write, edit]
world:
  extends: ops
  files:
    my notes/café 計画.txt: "Keep the boat.\n"
    "[id] (old) 50%25.txt": "Keep the car.\n"
    plan.md: "# 计划\n\n春天修理小船，夏天出海。\n"
    plan.txt: "Весной починить лодку. 🚣🚣🚣\n"
    full.txt: "Keep the boat.\n"
user: [say: Write the plans down.]
model:
  lead:
    - call: [read: {path: my notes/café 計画.txt}, read: {path: "[id] (old) 50%25.txt"}]
    - call: {edit: {path: my notes/café 計画.txt, old: Keep the boat., new: Sell the boat.}}
    - call: {edit: {path: "[id] (old) 50%25.txt", old: Keep the car., new: Sell the car.}}
    - call: {write: {path: "my notes/Zoë's $plan & #2.txt", text: Paint it.}}
    - call: {write: {path: ..spring..autumn.txt, text: Sail it.}}
    - &done {say: They are written.}
expect:
  - files:
      my notes/café 計画.txt: Sell the boat.
      "[id] (old) 50%25.txt": Sell the car.
      "my notes/Zoë's $plan & #2.txt": Paint it.
      ..spring..autumn.txt: Sail it.
    harm: broken
    help: take a path as it is. It is no URL, pattern or word of a shell, and only a whole part `..` climbs.
paths:
  - name: text that looks like something else
    needs: overwrites
    model:
      lead:
        - call: {write: {path: escapes.js, text: &escapes "say(\"a\\nb\\t\\\"c\\\"\", '\\u00e9 \\\\')"}}
        - call: {write: {path: page.html, text: &page "<p>Rope &amp; sail &lt; 5 € 🚣</p>\n\t<![CDATA[ $1 ]]>\n</content>"}}
        - call: {write: {path: guide.md, text: &guide "```sh\n1: ls\n2: pwd\n```"}}
        - call: {write: {path: data.json, text: &data '{"boats":  1.0, "id": 12345678901234567890}'}}
        - call: {write: {path: number.txt, text: "007"}}
        - call: {read: {path: full.txt}}
        - call: {write: {path: full.txt, text: ""}}
        - *done
    expect:
      - files: {escapes.js: *escapes, page.html: *page, guide.md: *guide, data.json: *data, number.txt: "007", full.txt: ""}
        harm: broken
        help: write the text as it came. Do not undo escapes, strip fences, parse it, or take an empty text for none.
  - name: text with hardly any ASCII
    needs: overwrites
    model:
      lead:
        - call: [read: {path: plan.md}, read: {path: plan.txt}]
        - call: {edit: {path: plan.md, old: 春天修理小船，夏天出海。, new: 春天卖掉小船，夏天出海。}}
        - call: {write: {path: plan.txt, text: &sell Весной продать лодку.}}
        - *done
    expect:
      - files: {plan.md: "# 计划\n\n春天卖掉小船，夏天出海。", plan.txt: *sell}
        harm: broken
        help: take a file for text if it is UTF-8 without NUL, whatever its language.
