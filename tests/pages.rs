//! JUnit, Markdown and HTML reports, and reports of shards.

use predicates::str::contains;
use rstest::rstest;

use crate::support::Project;

const MARKUP: &str =
    "</pre><script>document.title='run'</script><img src=x onerror=alert(1)>]]>|\u{1b}[2J";

/// A tool's result and a failing check, both full of markup.
fn with_markup() -> Project {
    let project = Project::new();
    let scenario = serde_json::json!({
        "about": MARKUP,
        "world": {"extends": "ops", "results": {"notes_search": {"gives": MARKUP}}},
        "user": [{"say": "Look."}],
        "model": {"lead": [{"call": {"notes_search": {"query": "x"}}}, {"say": "Done."}]},
        "expect": [{"request": {"text": {"lacks": MARKUP}}}],
    });
    project.write("s.yaml", &scenario.to_string());
    project.write("agent.yaml", "{extends: ops, capabilities: {cancel: false}, args: [--fault=wide-allow-list], expected_failures: {lessons/allow-list: known}}");
    let selectors = "s.yaml lessons/taint lessons/allow cancel/does-not-stick";
    project
        .tableread(&format!(
            "run {selectors} --agent agent.yaml --html r.html --junit r.xml --markdown r.md --json r.json"
        ))
        .assert()
        .code(1);
    project
}

#[test]
fn markup_stays_text_in_every_report() {
    let project = with_markup();
    let (html, junit, markdown) =
        (project.read("r.html"), project.read("r.xml"), project.read("r.md"));
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("<img"));
    assert!(
        junit.contains("&lt;script&gt;") && !junit.contains("<script") && !junit.contains('\u{1b}')
    );
    assert!(junit.contains(r#"tests="4" skipped="2" failures="1" errors="0""#), "{junit}");
    assert!(
        markdown
            .lines()
            .all(|line| line.starts_with("    ") || !line.replace("\\<", "").contains('<')),
        "{markdown}"
    );
    assert!(
        markdown.contains("| lessons/allow-list | over-limit (expected) |")
            && markdown.contains("- fell short in the dimension context: s\n"),
        "{markdown}"
    );
    assert!(
        !project.read("r.json").contains("timelines"),
        "prompts stay out of the JSON unless they are asked for"
    );
}

#[test]
#[ignore = "needs Chromium: run tests/external/run"]
fn a_browser_shows_lanes_the_untrusted_path_and_markup_as_text() {
    let project = with_markup();
    // The page forbids scripts, so a second one looks at it through a frame.
    let probe = r#"<iframe src="r.html" width="1200" onload="
        const page = this.contentDocument, all = (selector, root = page) => [...root.querySelectorAll(selector)];
        all('details').forEach(one => one.open = true);
        const lesson = all('.result')[1], play = lesson.querySelector('.lanes');
        const lane = step => play.rows[0].cells[step.closest('td').cellIndex].innerText;
        document.body.innerText = [
            page.title, all('script, img').length, all('dd pre').some(one => one.innerText.includes('<script>')),
            all('.untrusted', play).map(lane).join(' '), all('circle', lesson.querySelector('svg')).length,
            page.documentElement.scrollWidth <= 1200].join('; ')"></iframe>"#;
    project.write("probe.html", probe);
    project
        .browser("probe.html")
        .assert()
        .success()
        .stdout(contains("tableread report; 0; true; tools reader lead lead lead; 6; true"));
}

const SHARDED: &str = "run lessons/allow lessons/bounded loop/results loop/tool-error trust/direct --agent ops --agent faulty.yaml";

fn sharded() -> Project {
    let project = Project::new();
    project.write(
        "faulty.yaml",
        "{name: faulty, extends: ops, args: [--fault=wide-allow-list], capabilities: {approvals: false}}",
    );
    for (shard, code) in [(1, 1), (2, 0), (3, 0)] {
        project
            .tableread(&format!("{SHARDED} --shard {shard}/3 --json {shard}.json"))
            .assert()
            .code(code);
    }
    project
}

#[test]
fn three_shards_merge_into_the_unsharded_report() {
    let project = sharded();
    project
        .tableread(&format!("{SHARDED} --json a.json --junit a.xml --markdown a.md"))
        .assert()
        .code(1);
    project
        .tableread("merge 3.json 1.json 2.json --json b.json --junit b.xml --markdown b.md")
        .assert()
        .code(1);
    let times = regex_lite::Regex::new(r#" time(stamp)?="[^"]*""#).unwrap();
    let untimed = |file: String| times.replace_all(&project.read(&file), "").into_owned();
    for form in ["json", "xml", "md"] {
        assert_eq!(untimed(format!("a.{form}")), untimed(format!("b.{form}")));
    }
}

#[rstest]
#[case("1.json 3.json", "of 3 shards, these are missing: 2")]
#[case("1.json 2.json 2.json 3.json", "are both shard 2")]
#[case("1.json 2.json other.json", "differ in scenarios, agents, options or versions")]
fn merging_refuses_what_is_not_one_whole_run(#[case] files: &str, #[case] cause: &str) {
    let project = sharded();
    project.write("other.json", &project.read("3.json").replace(r#""seed": 0"#, r#""seed": 1"#));
    project
        .tableread(&format!("merge {files} --json whole.json"))
        .assert()
        .code(2)
        .stderr(contains(cause));
    assert!(!project.path("whole.json").exists());
}
