//! Finds an anchor that is defined twice, after which `serde_yaml` gives aliases the wrong values.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::de::IgnoredAny;

/// Each trial parses the whole file, and finds one anchor whose name is written more than once.
const MAX_TRIALS: usize = 64;

static ANCHOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&[\w-]+").expect("the pattern is valid"));

/// The offset and text of the second definition. `text` must be well-formed.
///
/// To tell anchors from comments and text, the parser is shown `@` for `&`: it objects only where an anchor starts.
pub fn first_reused(text: &str) -> Option<(usize, &str)> {
    let mut suspects = BTreeMap::new();
    let mut first_offsets = HashMap::new();
    for found in ANCHOR.find_iter(text) {
        let first = *first_offsets.entry(found.as_str()).or_insert(found.start());
        if first != found.start() {
            suspects.extend([(first, found.as_str()), (found.start(), found.as_str())]);
        }
    }
    let mut defined = HashSet::new();
    for _ in 0..suspects.len().min(MAX_TRIALS) {
        let mut trial = text.as_bytes().to_vec();
        suspects.keys().for_each(|&offset| trial[offset] = b'@');
        let offset = serde_yaml::from_slice::<IgnoredAny>(&trial).err()?.location()?.index();
        let anchor = suspects.remove(&offset)?;
        if !defined.insert(anchor) {
            return Some((offset, anchor));
        }
    }
    None
}
