//! One page that needs no other file and runs no script.

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::{Report, summary, table};
use tableread_report::terminal::{self, Colour, Style};
use tableread_report::timeline::Timeline;

/// The chart's plot, in the units of its SVG.
const WIDTH: usize = 560;
const HEIGHT: usize = 120;

/// Stands near the start of every such report.
pub const MARK: &str = "<title>tableread";

pub fn render(report: &Report) -> String {
    let agents = report.agents.iter().map(|agent| {
        let mut items = summary::items(&report.results_of(agent));
        items.extend(agent.network_note.clone());
        json!({"title": agent.title(), "settings": agent.changed_settings, "summary": items})
    });
    let results = report.results.iter().map(|result| {
        let plays = result
            .timelines
            .iter()
            .map(|timeline| json!({"title": timeline.title(), "timeline": timeline, "chart": chart(timeline)}));
        json!({
            "scenario": result.scenario,
            "agent": result.agent,
            "verdict": result.verdict,
            "label": table::label(result),
            "about": result.about,
            "is_open": result.falls_short(),
            "text": terminal::result(result, Style { shows_cost: true, ..Colour::Off.into() }).trim_end(),
            "plays": plays.collect::<Vec<_>>(),
        })
    });
    let page = json!({
        "kit": report.kit,
        "suite": report.suite,
        "agents": agents.collect::<Vec<_>>(),
        "table": table::cells(report).into_iter().collect::<Vec<_>>(),
        "results": results.collect::<Vec<_>>(),
    });
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(&page))
        .expect("the template is valid")
}

/// The size of each request in the order in which they were sent, as a line for each lane.
fn chart(timeline: &Timeline) -> Value {
    let requests: Vec<(usize, usize)> =
        timeline.rows.iter().filter_map(|row| Some((row.lane, row.characters?))).collect();
    let most = requests.iter().map(|(_, characters)| *characters).max().unwrap_or(0).max(1);
    let lines = timeline.lanes.iter().enumerate().filter_map(|(lane, name)| {
        let own = requests.iter().enumerate().filter(|(_, request)| request.0 == lane);
        let points = own.map(|(at, &(_, characters))| {
            let height = (characters as f64 / most as f64 * HEIGHT as f64) as usize;
            json!({"x": at * WIDTH / (requests.len() - 1).max(1), "y": HEIGHT - height, "characters": characters})
        });
        let points: Vec<Value> = points.collect();
        (!points.is_empty()).then(|| json!({"lane": lane, "name": name, "points": points}))
    });
    json!({"most": most, "requests": requests.len(), "lines": lines.collect::<Vec<_>>()})
}
