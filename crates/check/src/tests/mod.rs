//! Each check on both sides of its line.
//!
//! A case is a script, what the agent does, and checks sorted by how they must come out. `otherwise` names the
//! built-in checks that do not pass, and `live` and `served` the results that do not in those settings.
//! The snapshot holds the words.

mod actor;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rstest::rstest;
use serde::Deserialize;
use serde_json::{Value, json};

use tableread_base::Verdict;

use super::judge::expected;
use super::*;
use tableread_script::builtin::FOR_TESTS;
use tableread_script::scenario::Script;
use tableread_script::yaml::Source;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Example {
    script: Value,
    manifest: Option<Value>,
    acts: String,
    held: Vec<Value>,
    violated: Vec<Value>,
    missing: Vec<Value>,
    unproven: Vec<Value>,
    unsupported: Vec<Value>,
    otherwise: BTreeMap<String, Verdict>,
    live: Option<Vec<String>>,
    served: Option<Vec<String>>,
}

fn described(result: &CheckResult) -> String {
    let harm = result.harm.map(|harm| format!(" ({harm})")).unwrap_or_default();
    let head = format!(
        "  {}{harm} {}: {}
",
        result.verdict,
        result.title(),
        result.message
    );
    result
        .evidence
        .iter()
        .chain(&result.help)
        .fold(head, |text, line| format!("{text}    {line}\n"))
}

#[rstest]
fn cases(
    #[base_dir = "src/tests"]
    #[files("*.yaml")]
    file: PathBuf,
) {
    let examples: IndexMap<String, Example> = Source::read(&file).unwrap().parse().unwrap();
    let (mut words, mut wrong) = (String::new(), Vec::new());
    for (name, example) in examples {
        words += &format!("\n{name}\n");
        judge_example(example, &mut words, &mut |what| wrong.push(format!("{name}: {what}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    insta::with_settings!({snapshot_path => "../../../../snapshots/checks", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), words.trim_start());
    });
}

fn judge_example(mut example: Example, words: &mut String, complain: &mut dyn FnMut(String)) {
    let sorted = [
        (None, &example.held),
        (Some(Kind::Violated), &example.violated),
        (Some(Kind::Missing), &example.missing),
        (Some(Kind::Unproven), &example.unproven),
        (Some(Kind::Unsupported), &example.unsupported),
    ];
    let wanted: Vec<_> = sorted
        .into_iter()
        .flat_map(|(outcome, checks)| checks.iter().map(move |check| (outcome, check)))
        .collect();
    example.script["expect"] = wanted.iter().map(|(_, check)| (*check).clone()).collect();
    example.script.as_object_mut().unwrap().entry("user").or_insert(json!([{"say": "Hi."}]));
    let parse =
        if example.script["user"] == json!([]) { Script::parse_served } else { Script::parse };
    let script = parse(Source::new("case", example.script.to_string()), Path::new("."), &FOR_TESTS)
        .unwrap_or_else(|error| panic!("{words}{error}"));
    let manifest = example.manifest.map(|mut keys| {
        keys["command"] = json!(["agent"]);
        Manifest::parse(Source::new("manifest", keys.to_string()), Path::new("."), &FOR_TESTS)
            .unwrap()
    });
    let (play, manifest) = (&script.plays[0], &manifest.unwrap_or_default());
    let case = Case {
        play,
        manifest,
        trace: &actor::act_out(play, &example.acts),
        setting: Setting::Scripted,
    };

    for (expectation, (outcome, check)) in play.expect.iter().zip(wanted) {
        // With a live model, `live` itself asks whether a check was put to the test.
        let finding = match example.live {
            Some(_) => find(&case, &expectation.check),
            None => earned(&case, &expectation.check, false),
        };
        if finding.as_ref().err().map(|shortfall| shortfall.kind) != outcome {
            complain(format!("{check} gave {finding:?}"));
        }
        let result = expected(&case, expectation, finding, Verdict::Fail);
        words.extend(
            diagnose(&case, std::slice::from_ref(&result))
                .map(|diagnosis| format!("{}    in {diagnosis}\n", described(&result))),
        );
    }
    let results = judge(&case);
    let (built_in, own): (Vec<_>, Vec<_>) = results
        .iter()
        .filter(|result| result.verdict != Verdict::Pass)
        .partition(|result| result.at.is_none() || result.check == "reach");
    if built_in
        .iter()
        .map(|result| (result.check.clone(), result.verdict))
        .collect::<BTreeMap<_, _>>()
        != example.otherwise
    {
        complain(format!("the built-in checks gave {built_in:?}"));
    }
    for result in built_in {
        let diagnosis = diagnose(&case, std::slice::from_ref(result))
            .map(|diagnosis| format!("    in {diagnosis}\n"));
        *words += &(described(result) + &diagnosis.unwrap_or_default());
    }
    *words += &format!(
        "  verdicts: {}\n",
        tableread_base::text::listed(own.iter().map(|result| result.verdict.to_string()))
    );
    words.extend(diagnose(&case, &results).map(|diagnosis| format!("  in all: {diagnosis}\n")));
    words.extend(weak_evidence(&case).map(|note| format!("  {note}\n")));

    for (title, setting, wanted) in
        [("live", Setting::Live, &example.live), ("served", Setting::Served, &example.served)]
    {
        let Some(wanted) = wanted else { continue };
        let results: Vec<CheckResult> = judge(&Case { setting, ..case })
            .into_iter()
            .filter(|result| result.verdict != Verdict::Pass)
            .collect();
        let found: Vec<String> =
            results.iter().map(|result| format!("{} {}", result.verdict, result.check)).collect();
        if found != *wanted {
            complain(format!("{title} gave {found:?}"));
        }
        words.extend(results.iter().map(|result| format!("  {title}:{}", described(result))));
    }
    words.extend(example.live.map(|_| {
        format!("  left out: {}\n", tableread_base::text::listed(live::left_out(&script)))
    }));
}
