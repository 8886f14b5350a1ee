//! Takes secrets out of a result once it has been judged, so that no mask can turn a verdict.

use serde_json::json;
use tableread_base::secret::Secrets;
use tableread_script::scenario::Play;

use crate::{ScenarioResult, Summary};

impl Summary {
    /// Its traces stay as they are, until they are written.
    pub fn mask(&mut self, secrets: &Secrets) {
        if secrets.is_empty() {
            return;
        }
        // The script's own words must read the same on every machine, whatever its variables hold.
        let Play { place, world, .. } = &*self.script.plays[0];
        let of_world = json!([Vec::from_iter(world.tools.keys()), world.state]);
        secrets
            .less_those_in(&format!("{}{of_world}", place.text()))
            .scrub_all([&mut self.transcript]);
        secrets.scrub_all(&mut self.agent_version);
        self.result.mask(secrets);
    }
}

impl ScenarioResult {
    /// Every text that may quote the agent, its command or its tools.
    fn mask(&mut self, secrets: &Secrets) {
        secrets.scrub_all([&mut self.stderr]);
        secrets.scrub_all(&mut self.measured);
        secrets.scrub_all(&mut self.notes);
        secrets.scrub_all(self.paths_left_out.values_mut());
        for check in &mut self.checks {
            secrets.scrub_all([&mut check.message]);
            secrets.scrub_all(&mut check.evidence);
            secrets.scrub_all(&mut check.help);
        }
        for row in self.timelines.iter_mut().flat_map(|timeline| &mut timeline.rows) {
            secrets.scrub_all([&mut row.title]);
            secrets.scrub_all(row.details.iter_mut().flat_map(|(label, text)| [label, text]));
        }
    }
}
