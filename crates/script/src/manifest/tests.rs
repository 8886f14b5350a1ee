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
    "do not carry the helper's answer"
)]
#[case("{extends: ops, capabilities: {aprovals: false}}", "did you mean `approvals`")]
fn a_bad_manifest_is_refused(#[case] text: &str, #[case] cause: &str) {
    let error = over_base(text).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}
