//! Takes the agents' prompts out of a report, so that it can be published.

use crate::document::Report;

/// The checks whose evidence may quote a model request.
const QUOTING: [&str; 5] = ["request", "any_of", "reach", "instructions", "steady_prefix"];

pub fn strip(report: &mut Report) {
    for result in &mut report.results {
        // Agents log their requests.
        result.stderr.clear();
        for check in &mut result.checks {
            if QUOTING.contains(&check.check.as_str()) {
                check.evidence.retain(|line| !line.contains('"'));
            }
        }
        let rows = result.timelines.iter_mut().flat_map(|timeline| &mut timeline.rows);
        for request in rows.filter(|row| row.is_request()) {
            request.details.clear();
        }
    }
}
