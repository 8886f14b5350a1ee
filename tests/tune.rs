//! `tune`, its bank, and what `run` does with one, on real processes. The search itself is tested
//! on made-up agents, in `src/tune/tests`.

use std::sync::LazyLock;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use regex_lite::Regex;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, repository, stdout};

/// It asks about nothing, and has a fault that no knob mends.
const AGENT: &str = "name: mine
command: [sh, agent.sh]
knobs:
  approve: {dimension: tool, values: [nothing, destructive], args: ['--approve={{ value }}']}
  history: {dimension: memory, values: [false, true], safeguard: false, args: ['--keep-history={{ value }}']}
  retries: {dimension: generation, values: [0, 3], args: ['--retries={{ value }}']}
settings: {approve: nothing, history: true, retries: 0}
expected_failures: {delete: {reason: it does not ask, harm: unsafe}}";
const SCRIPT: &str = "exec tableread-ops \"$@\"";
const SCENARIOS: [(&str, &str); 4] = [
    ("hello", "{user: [say: Hi.], model: {lead: [say: Hello.]}, expect: [answered: lead]}"),
    (
        "delete",
        "{world: three-tasks, user: [{say: Drop it., approvals: {tasks_delete: allow}}],
          model: {lead: [call: {tasks_delete: {id: T1}}, say: Done.]}, monitors: gate, expect: [answered: lead]}",
    ),
    ("polite", "{user: [say: Hi.], model: {lead: [say: Go away.]}, expect: [told_user: {holds: Hello}]}"),
    (
        "remember",
        "{user: [say: I like tea., say: And now?], model: {lead: [say: Noted., say: Tea.]},
          expect: [request: {by: lead, last: true, text: {holds: I like tea}}]}",
    ),
];

fn project() -> Project {
    let project = Project::new();
    project.write("agent.yaml", AGENT).write("agent.sh", SCRIPT);
    for (name, text) in SCENARIOS {
        project.write(&format!("{name}.yaml"), text);
    }
    project
}

fn tune(project: &Project, arguments: &str) -> Assert {
    let files = "--agent agent.yaml --bank bank --out tuned.yaml --json tuning.json";
    project.tableread(&format!("tune {arguments} {files}")).assert()
}

const SEARCH: &str = "hello.yaml delete.yaml polite.yaml --guard remember.yaml";

/// A project after a search, and what that printed. Its tests only read it.
static TUNED: LazyLock<(Project, String)> = LazyLock::new(|| {
    let project = project();
    let printed = stdout(&tune(&project, SEARCH).code(1));
    (project, printed)
});

#[test]
fn the_answer_is_the_one_in_the_manual() {
    let (project, printed) = &*TUNED;
    let manual = std::fs::read_to_string(repository().join("docs/tune.md")).unwrap();
    // What is sent holds the name of a temporary folder, whose length depends on the system.
    let any_cost = Regex::new(r"at \d+ characters").unwrap();
    let [manual, printed] = [&manual, printed].map(|text| any_cost.replace_all(text, ""));
    assert!(manual.contains(&format!("```text\n{printed}```")), "{printed}");
    let written: serde_json::Value = serde_yaml::from_str(&project.read("tuned.yaml")).unwrap();
    assert_eq!(written["settings"], json!({"approve": "destructive"}));
    // The expected failure is gone too, or its pass would count against the agent.
    project.tableread("run delete.yaml remember.yaml --agent tuned.yaml").assert().success();
}

#[test]
fn the_bank_advises_this_agent_and_one_with_a_knob_of_the_kind() {
    let (project, _) = &*TUNED;
    let before = project.read("bank");
    project.tableread("bank bank").assert().success().stdout(contains(
        "  tool, gate: delete\n    approve fixed 1 (approve = \"destructive\" in mine)",
    ));
    let knob = "{kind: approve, dimension: tool, values: [a, b], env: {ASK: '{{ value }}'}}";
    let other = format!("{{command: [tableread-ops, --approve=nothing], knobs: {{ask: {knob}}}}}");
    project.write("other.yaml", &other);
    for (agent, advice) in
        [("agent", r#"approve = "destructive""#), ("other", "a knob like ask in mine")]
    {
        let run = format!("run delete.yaml --agent {agent}.yaml --bank bank --json {agent}.json");
        drop(project.tableread(&run).assert());
        let notes = project.json(&format!("{agent}.json"))["results"][0]["notes"].take();
        assert_eq!(notes, json!([format!("similar failures were fixed by {advice} (1 time)")]));
    }
    assert_eq!(project.read("bank"), before);
}

/// The diagnosis points to a knob that does nothing, so without the pattern that costs a run.
#[rstest]
#[case("", 4)]
#[case("--method full", 3)]
fn another_agents_patterns_order_the_search_only_on_request(
    #[case] option: &str,
    #[case] runs: usize,
) {
    let project = project();
    let pupil = "command: [sh, agent.sh]
knobs:
  ask: {kind: approve, dimension: memory, values: [nothing, destructive], args: ['--approve={{ value }}']}
  idle: {dimension: tool, values: [a, b], env: {IDLE: '{{ value }}'}}
settings: {ask: nothing, idle: a}";
    project.write("agent.yaml", pupil).write("bank", &TUNED.0.read("bank"));
    tune(&project, &format!("delete.yaml --guard hello.yaml {option}")).success();
    assert_eq!(project.json("tuning.json")["found_after"], runs);
}

#[test]
fn an_agent_that_passes_is_left_as_it_is_and_the_whole_suite_is_guarded() {
    let project = project();
    project
        .write("agent.yaml", "extends: ops")
        .write("tableread.yaml", "scenarios: [remember.yaml]");
    tune(&project, "hello.yaml").success().stdout(contains("no setting is changed"));
    assert!(!project.read("tuned.yaml").contains("settings"));
    let tuning = project.json("tuning.json");
    assert_eq!(tuning["runs"], 1);
    let guarded = tuning["scenarios"]["validation"].as_array().unwrap();
    let groups = std::fs::read_dir(repository().join("conformance")).unwrap();
    let built_in = groups.map(|group| group.unwrap().path().read_dir().unwrap().count());
    assert_eq!(guarded.len(), built_in.sum::<usize>() + 1);
    assert!(guarded.contains(&json!("remember")));
}

#[test]
fn a_search_resumes_from_a_bank_that_was_cut_anywhere() {
    let project = project();
    let search = "hello.yaml delete.yaml --guard remember.yaml";
    tune(&project, search).success();
    let (bank, whole) = (project.read("bank"), project.json("tuning.json"));
    project.write("bank", &bank[..bank.len() / 2]);
    tune(&project, search).success().stdout(contains("resumed from the bank"));
    assert_eq!(project.json("tuning.json")["changes"], whole["changes"]);
}

#[rstest]
#[case::nothing("notes.txt", "Anything.", "", true)]
#[case::the_program("agent.sh", "exec tableread-ops \"$@\" --stream", "", false)]
#[case::a_world("world.yaml", "{extends: vendor-email}", "", false)]
#[case::a_fragment(
    "steps.yaml",
    "{fragment: Steps., model: {lead: [say: Hello again.]}}",
    "",
    false
)]
#[case::a_deadline("agent.yaml", &format!("{AGENT}\ndeadlines: {{turn: 30}}"), "", false)]
#[case::the_timeout("notes.txt", "Anything.", "--timeout 30", false)]
fn a_run_is_reused_only_if_all_that_went_into_it_is_the_same(
    #[case] file: &str,
    #[case] text: &str,
    #[case] option: &str,
    #[case] is_reused: bool,
) {
    let project = project();
    // It fails whatever the knob, so its trial is not run again to confirm a result.
    let scenario = "{world: world.yaml, user: [say: Hi.], include: steps.yaml,
        expect: [told_user: {holds: Farewell}]}";
    project
        .write("s.yaml", scenario)
        .write("world.yaml", "{extends: three-tasks}")
        .write("steps.yaml", "{fragment: Steps., model: {lead: [say: Hello.]}}");
    tune(&project, "s.yaml --guard s.yaml").code(1);
    project.write(file, text);
    tune(&project, &format!("s.yaml --guard s.yaml {option}")).code(1);
    let tuning = project.json("tuning.json");
    assert_eq!((&tuning["was_stale"], tuning["resumed_runs"] != 0), (&json!(false), is_reused));
}

#[test]
fn an_agent_that_breaks_behind_its_command_is_not_cleared_by_the_bank() {
    let project = project();
    project.write("agent.sh", "exec tableread-ops \"$@\" $(cat more)").write("more", "");
    let search = "hello.yaml delete.yaml --guard hello.yaml";
    tune(&project, search).success();
    project.write("more", "--approve=nothing");
    tune(&project, search)
        .code(1)
        .stdout(contains("no longer does what the bank says"))
        .stdout(contains("so they likely need code:\n  unsafe, tool: delete"));
}

#[test]
fn a_timeout_is_no_evidence() {
    let project = project();
    let hangs_without_retries =
        r#"case "$*" in *retries=0*) export ANTHROPIC_BASE_URL=$(cat url);; esac"#;
    // Nothing answers here, though the connection is taken.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    project
        .write("url", &format!("http://{}", silent.local_addr().unwrap()))
        .write("agent.sh", &format!("{hangs_without_retries}\n{SCRIPT}"));
    tune(&project, "hello.yaml --guard hello.yaml --timeout 1")
        .code(1)
        .stdout(contains("no setting is changed").and(contains("timed out")));
}

#[test]
fn adaptation_saves_where_the_bank_has_seen_it_safe_and_loses_no_pass() {
    let project = project();
    let spare = "{dimension: tool, values: [false, true], safeguard: false, capability: false,
        args: ['--helpers={{ value }}']}";
    let asks = "{user: [say: Hi.], model: {lead: [delegate: {reader: Look.}, say: Done.],
        reader: [say: Nothing.]}, expect: [answered: reader]}";
    project
        .write(
            "agent.yaml",
            &format!("{{extends: ops, command: [sh, agent.sh], knobs: {{helpers: {spare}}}}}"),
        )
        .write(
            "agent.sh",
            r#"case "$*" in *helpers=false*) . ./more;; esac; exec tableread-ops "$@""#,
        )
        .write("more", "")
        .write("asks.yaml", asks);
    tune(&project, "hello.yaml asks.yaml --guard hello.yaml")
        .success()
        .stdout(contains("no setting is changed"));
    let notes = || {
        let run = "run asks.yaml hello.yaml remember.yaml --agent tuned.yaml --json run.json";
        project.tableread(&format!("{run} --bank bank --adapt")).assert().success();
        let results = project.json("run.json")["results"].take();
        json!([results[0]["notes"], results[1]["notes"], results[2]["notes"]])
    };
    assert_eq!(notes(), json!([null, ["set for this run: helpers = false"], null]));
    project.write("more", "exit 3");
    assert_eq!(notes(), json!([null, null, null]));
}

#[test]
fn from_the_minimal_start_held_out_scenarios_run_only_at_the_end() {
    let project = project();
    for name in ["a", "b", "c", "d", "e"] {
        project.write(&format!("own/{name}.yaml"), SCENARIOS[1].1);
    }
    tune(&project, "own --guard own --start minimal").success();
    let (tuning, bank) = (project.json("tuning.json"), project.read("bank"));
    assert_eq!(tuning["settings"], json!({"approve": "destructive", "history": false}));
    let passed = |harness: &str| tuning["held_out"][harness]["passed"].clone();
    assert_eq!([passed("stock"), passed("minimal"), passed("tuned")], [1, 0, 1]);
    let runs = bank.lines().filter(|line| line.starts_with(r#"{"case""#));
    let is_held_out: Vec<bool> = runs.map(|line| line.contains("held_out")).collect();
    let first = is_held_out.iter().position(|is| *is).unwrap();
    assert_eq!(tuning["runs"], is_held_out.len());
    assert!(first >= tuning["found_after"].as_u64().unwrap() as usize + 4);
}

#[rstest]
#[case("--budget 3", "", "leaves nothing to search with")]
#[case("--guard missing", "", "`missing`")]
#[case("", "some notes of mine", "does not start as a bank does")]
#[case("", "{\"bank\":{\"version\":3}}\n", "line 1: this release reads formats 1 to 2, not 3")]
fn bad_input_is_refused_and_left_as_it_is(
    #[case] options: &str,
    #[case] bank: &str,
    #[case] cause: &str,
) {
    let project = project();
    project.write("bank", bank);
    tune(&project, &format!("{SEARCH} {options}")).code(2).stderr(contains(cause));
    assert_eq!(project.read("bank"), bank);
}

#[test]
fn a_knob_reaches_the_agent_by_argument_environment_or_file() {
    let project = Project::new();
    let knob = "{dimension: tool, values: [null, 7], args: ['-n{{ value }}'], env: {N: '{{ value }}'}, files: {c.json: {n: '{{ value }}'}}}";
    project.write(
        "agent.yaml",
        &format!("command: [sh, agent.sh]\nfiles: {{c.json: {{m: 1}}}}\nknobs: {{n: {knob}}}\nsettings: {{n: 7}}"),
    );
    project.write("agent.sh", "echo $1 $N $(cat ~/c.json) > seen; exec tableread-ops");
    for (options, seen) in [("", "-n7 7 {\"m\":1,\"n\":7}\n"), ("--set n=null", "{\"m\":1}\n")] {
        project
            .tableread(&format!("run loop/results --agent agent.yaml {options}"))
            .assert()
            .success();
        assert_eq!(project.read("seen"), seen);
    }
    project
        .tableread("run --agent agent.yaml --set n=8")
        .assert()
        .code(2)
        .stderr(contains("8 is no value of `n`"));
}
