use serde_json::json;

use super::{edited, result, with_reports};
use crate::support::{assert_snapshot, stdout};

const MARKUP: &str = "</script><script>document.title='run'</script><img src=x onerror=alert(1)>";

#[test]
#[ignore = "needs Chromium: run tests/external/run"]
fn a_browser_on_a_phone_filters_the_comparison_and_opens_its_cells() {
    let project = with_reports();
    let agents = "sound.json wide.json trusting.json";
    project.tableread(&format!("compare {agents} --json old.json")).assert().success();
    edited(&project, "old.json", "old.json", |report| {
        result(report, "trusting", "trust/past-truncation")["verdict"] = json!("pass");
    });
    edited(&project, "wide.json", "again.json", |report| {
        report["results"].as_array_mut().unwrap().truncate(1);
    });
    edited(&project, "trusting.json", "trusting.json", |report| {
        report["agents"][0]["version"] = json!(MARKUP);
        result(report, "trusting", "trust/past-truncation")["stderr"] = json!(MARKUP);
    });
    let options = "--notes notes.yaml --since old.json --html page.html";
    project.tableread(&format!("compare {agents} again.json {options}")).assert().code(1);

    project.write("probe.html", include_str!("probe.html"));
    let page = stdout(&project.browser("probe.html").assert().success());
    let (_, seen) = page.split_once("<pre>").expect(&page);
    assert_snapshot("board/page", seen.split_once("</pre>").unwrap().0);
}
