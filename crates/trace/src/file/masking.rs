//! A trace's file with no secret in it.

use serde::Deserialize;
use serde_json::json;
use tableread_base::secret::Secrets;

use super::TraceFile;
use crate::Trace;

impl TraceFile<&Trace> {
    pub fn to_text(&self, secrets: &Secrets) -> String {
        if secrets.is_empty() {
            return pretty(self);
        }
        let mut trace = self.trace.clone();
        let mut earlier = None;
        for request in trace.entries.iter_mut().filter_map(|entry| entry.event.request_mut()) {
            request.mask_texts(secrets, earlier.as_ref());
            earlier = Some(request.clone());
        }
        // A secret that is a plain word may also be one of the format's own, such as `assistant`.
        let is_plain_word =
            |text: &str| text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_'));
        let masked = masked(&trace, secrets, |_| false)
            .or_else(|| masked(&trace, secrets, is_plain_word))
            .expect("all the format's own words are plain");
        pretty(&TraceFile::new(&self.agent, &self.scenario, self.control.as_deref(), &masked))
    }
}

/// `None` if a mask took the place of a word of the format.
fn masked(trace: &Trace, secrets: &Secrets, is_spared: fn(&str) -> bool) -> Option<Trace> {
    let mut json = json!(trace);
    secrets.scrub_json(&mut json, is_spared);
    Trace::deserialize(json).ok()
}

fn pretty(file: &TraceFile<&Trace>) -> String {
    serde_json::to_string_pretty(file).expect("a trace has only text keys") + "\n"
}
