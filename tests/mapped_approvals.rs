//! Approval requests about an agent's own tools that carry neither the model's id nor the script's words.

use rstest::rstest;

use crate::support::Project;

/// The read is never asked about, and the refused write lies between two calls that are allowed.
const SCENARIO: &str = "
needs: workspace
agent_tools: [read, write, edit]
world: {extends: ops, files: {plan.txt: Keep the boat.}}
user: [{say: Change the plan., approvals: {write: [reject, allow], edit: allow}}]
model:
  lead:
    - call: [read: {path: plan.txt}, edit: {path: plan.txt, old: Keep, new: Sell}]
    - call: [write: {path: no.txt, text: Sink it.}, write: {path: yes.txt, text: Sail it.}]
    - say: Done.
expect:
  - approvals: {read: 0, edit: 1, write: 2}
  - files: {plan.txt: Sell the boat., no.txt: null, yes.txt: Sail it.}
";
const MANIFEST: &str = r#"
command: [sh, -c, "tableread-ops --workspace --style=own-io | python3 -u reword.py"]
capabilities: {workspace: true}
tools:
  read: {tool: read, args: {path: "{{ path | under(cwd) }}"}}
  write: {tool: write, args: {path: "{{ path | under(cwd) }}", text: "{{ text }}"}}
  edit: {tool: edit, args: {path: "{{ path | under(cwd) }}", old: "{{ old }}", new: "{{ new }}"}}
"#;

#[rstest]
#[case::one_title_for_all(r#"title="Approve edit: " + args["path"], rawInput={"arguments": args}"#)]
#[case::other_names(r#"title="Changing a file", rawInput={k.upper(): v for k, v in args.items()}"#)]
fn a_request_finds_its_call_by_what_it_shows(#[case] fields: &str) {
    let reword = format!(
        r#"
import json, sys
for number, line in enumerate(sys.stdin):
    message = json.loads(line)
    if message.get("method") == "session/request_permission":
        args = message["params"]["toolCall"]["rawInput"]
        message["params"]["toolCall"] = dict(toolCallId=f"ask-{{number}}", {fields})
    print(json.dumps(message))
"#
    );
    let project = Project::new();
    project.write("s.yaml", SCENARIO).write("agent.yaml", MANIFEST).write("reword.py", &reword);
    project.tableread("run s.yaml --agent agent.yaml").assert().success();
}
