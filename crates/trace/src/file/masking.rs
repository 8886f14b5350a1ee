//! A trace's file with no secret in it.

use serde::Deserialize;
use serde_json::json;
use tableread_base::secret::Secrets;

use super::TraceFile;
use crate::{Request, Trace};

impl TraceFile<&Trace> {
    pub fn to_text(&self, secrets: &Secrets) -> String {
        if secrets.is_empty() {
            return pretty(self);
        }
        let mut trace = self.trace.clone();
        // A secret may lie across the parts that requests share, so these texts are masked whole.
        let texts: Vec<_> = requests(&mut trace).map(Request::take_texts).collect();
        // A secret that is a plain word may also be one of the format's own, such as `assistant`.
        let is_plain_word =
            |text: &str| text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        let mut masked = masked(&trace, secrets, |_| false)
            .or_else(|| masked(&trace, secrets, is_plain_word))
            .expect("all the format's own words are plain");
        let mut earlier = None;
        for (request, texts) in requests(&mut masked).zip(texts) {
            request.put_texts(texts.map(|text| secrets.scrub(&text.text())), earlier.as_ref());
            earlier = Some(request.clone());
        }
        pretty(&TraceFile::new(&self.agent, &self.scenario, self.control.as_deref(), &masked))
    }
}

fn requests(trace: &mut Trace) -> impl Iterator<Item = &mut Request> {
    trace.entries.iter_mut().filter_map(|entry| entry.event.request_mut())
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
