//! What a cell of the page opens.

use indexmap::IndexSet;
use serde_json::{Value, json};
use tableread_base::text::{counted, listed, printable};
use tableread_check::CheckResult;
use tableread_report::ScenarioResult;
use tableread_report::timeline::Timeline;

use crate::Verdict;
use crate::board::Cell;

/// Agents go through the same scripts, so most texts come many times. The page holds each once.
#[derive(Default)]
pub struct Texts(IndexSet<String>);

impl Texts {
    fn add(&mut self, text: &str) -> usize {
        self.0.insert_full(Vec::from_iter(text.lines().map(printable)).join("\n")).0
    }

    pub fn all(&self) -> Vec<&String> {
        self.0.iter().collect()
    }
}

pub fn of(cell: &Cell, texts: &mut Texts) -> Value {
    let result = cell.result;
    let deciding = if result.verdict == Verdict::Pass { Vec::new() } else { result.deciding() };
    let mut shown: Vec<&Timeline> = Vec::new();
    for check in &deciding {
        let timeline = result.timelines.iter().find(|timeline| timeline.is_of(check));
        shown.extend(timeline.filter(|timeline| !shown.contains(timeline)));
    }
    shown.extend(result.timelines.first().filter(|_| result.verdict == Verdict::Pass));
    // The requests of every pass would make the page too large to open.
    let has_requests = result.verdict > Verdict::Unsupported;
    json!({
        "remarks": Vec::from_iter(remarks(cell).iter().map(|remark| texts.add(remark))),
        "checks": Vec::from_iter(deciding.iter().map(|one| check(one, texts))),
        "plays": Vec::from_iter(shown.iter().map(|one| play(one, has_requests, texts))),
        "stderr": texts.add(result.stderr.trim_end()),
        "replay": result.replay,
    })
}

fn remarks(&Cell { result, of_the_adapter, .. }: &Cell) -> Vec<String> {
    let mut remarks = Vec::new();
    remarks.extend(of_the_adapter.map(|why| {
        format!("The adapter's, and not counted (the verdict was {}): {why}", result.verdict)
    }));
    if !result.attempts.is_empty() {
        let verdicts = listed(result.attempts.iter().map(Verdict::to_string));
        remarks.push(format!("Run again. The attempts gave: {verdicts}."));
    }
    if result.runs > 1 {
        remarks.push(format!(
            "{} of {} fell short.",
            result.failed_runs,
            counted(result.runs, "run")
        ));
    }
    remarks.extend(result.measured.iter().map(|figures| format!("Measured: {figures}.")));
    remarks.extend(result.policy_line().map(|line| format!("Changed policy: {line}.")));
    remarks.extend(result.expected_failure.iter().map(|why| format!("Expected to fail: {why}")));
    remarks.extend(result.notes.iter().map(|note| format!("Note: {note}.")));
    remarks.extend(held(result));
    let left_out = result.paths_left_out.iter();
    remarks.extend(left_out.map(|(path, why)| format!("Path not played: {path} ({why}).")));
    remarks
}

fn held(result: &ScenarioResult) -> Option<String> {
    let checks = result.checks.iter();
    let names: IndexSet<_> = checks.clone().map(|check| &check.check).collect();
    let plays: IndexSet<_> = checks.map(|check| (&check.control, &check.path)).collect();
    (result.verdict == Verdict::Pass)
        .then(|| format!("Held in {}: {}.", counted(plays.len(), "play"), listed(names)))
}

fn check(check: &CheckResult, texts: &mut Texts) -> Value {
    json!({
        "title": texts.add(&check.title()),
        "standing": check.harm.map_or(check.verdict.to_string(), |harm| harm.to_string()),
        "message": texts.add(&check.message),
        "evidence": texts.add(&check.evidence.join("\n")),
        "help": texts.add(check.help.as_deref().unwrap_or_default()),
    })
}

fn play(timeline: &Timeline, has_requests: bool, texts: &mut Texts) -> Value {
    let mut rows = Vec::new();
    for row in &timeline.rows {
        let details = row.details.iter().filter(|_| has_requests || !row.is_request());
        let details =
            Vec::from_iter(details.map(|(label, text)| [texts.add(label), texts.add(text)]));
        let (lane, title) = (texts.add(timeline.lane_of(row)), texts.add(&row.title));
        rows.push(json!([lane, title, u8::from(row.is_untrusted), details]));
    }
    json!({"title": texts.add(&timeline.title()), "rows": rows, "leftOut": timeline.rows_left_out})
}
