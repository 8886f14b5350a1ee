use std::fs;

use rstest::rstest;
use serde_json::json;

use super::*;

const BASE: &str = "
name: base
command: [./agent]
env: {A: one, B: two}
files: {.agent/settings.json: {ask: {delete: true, save: true}, theme: dark}}
policy: {helper_answer_chars: 4000}
expected_failures: {a: not yet, b: {reason: never, checks: state}}
";

fn over_base(text: &str) -> Result<Manifest, FileError> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("below")).unwrap();
    fs::write(folder.path().join("below/base.yaml"), BASE).unwrap();
    fs::write(folder.path().join("top.yaml"), text).unwrap();
    Manifest::read(&folder.path().join("top.yaml"), &crate::builtin::FOR_TESTS)
}

#[test]
fn a_layer_changes_only_what_it_names() {
    let manifest = over_base(
        "{extends: below/base.yaml, env: {B: null}, policy: {helper_tools: [x]}, expected_failures: {a: null},
          files: {.agent/settings.json: {ask: {save: false}}}}",
    );
    let manifest = manifest.unwrap();
    assert_eq!(
        manifest.files[".agent/settings.json"],
        json!({"ask": {"delete": true, "save": false}, "theme": "dark"})
    );
    assert_eq!(manifest.changed_settings, ["~/.agent/settings.json ask save", "$B"]);
    assert_eq!(
        (manifest.policy.helper_answer_chars, manifest.policy.helper_tools),
        (4000, vec!["x".to_owned()])
    );
    assert_eq!(manifest.expected_failures.keys().collect::<Vec<_>>(), ["b"]);
    assert!(manifest.scratch_home && manifest.folder.ends_with("below"));
}

#[rstest]
#[case("extends: top.yaml", "extend one another")]
#[case("extends: opss", "did you mean `ops`")]
#[case("{extends: ops, files: {../x: y}}", "not inside the scratch folder")]
#[case("{extends: ops, files: {/etc/x: y}}", "not inside the scratch folder")]
#[case("{extends: ops, env: {URL: '{{ model_ur }}'}}", "did you mean `model_url`")]
#[case(
    "{extends: ops, helper: {finish: {tool: done, args: {result: x}}}}",
    "do not carry the answer"
)]
#[case("{extends: ops, capabilities: {aprovals: false}}", "did you mean `approvals`")]
fn a_bad_manifest_is_refused(#[case] text: &str, #[case] cause: &str) {
    let error = over_base(text).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[rstest]
#[case("helper: {tool: ask, args: {text: Hello}}", "or say `kind: handoff`")]
#[case("helper: {tool: transfer, args: {}, wait: {tool: wait}}", "nobody waits for a handoff")]
#[case("finish: {tool: done}", "do not carry the answer")]
#[case("router: {tool: transfer, args: {why: '{{ question }}'}}", "unknown variable `question`")]
#[case("resume: {args: [--resume]}", "only a one-shot agent is resumed")]
#[case("driver: one_shot, resume: {command: []}", "this command is empty")]
#[case("wrapped_tools: {a: {tool: b, args: [1]}}", "these are no arguments")]
#[case("wrapped_tools: {a: {tool: b, args: {c: '{{ d'}}}", "bad template")]
#[case("wrapped_tools: {a: b}, tools: {a: c}", "under `tools` too")]
#[case("code_tool: {tool: run, args: {code: '{{ tool }}()'}}", "does not carry")]
#[case("code_tool: {tool: run, args: {code: '{{ tool }}{{ args }}'}, lists: x}", "has no group")]
#[case(
    "code_tool: {tool: run, args: {code: '{{ tool }}{{ args }}'}, search: {tool: dir}}",
    "add `lists`"
)]
fn a_shape_that_cannot_be_played_is_refused(#[case] keys: &str, #[case] words: &str) {
    let error = over_base(&format!("{{command: [agent], {keys}}}")).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}
