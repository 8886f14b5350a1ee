//! Keys, and keeping them out of whatever is written or shown.

use http::request::Parts;
use tableread_dialect::wire::key_headers;

const REMOVED: &str = "[key removed]";
/// A shorter key is a placeholder, such as `test`, and may well be a word of the conversation.
const MIN_LENGTH: usize = 8;

#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, key: &str) {
        if key.len() >= MIN_LENGTH && !self.0.iter().any(|known| known == key) {
            self.0.push(key.to_owned());
        }
    }

    /// Notes the key that a client sent.
    pub fn add_from(&mut self, head: &Parts) {
        let headers = key_headers()
            .filter_map(|name| head.headers.get(name)?.to_str().ok()?.rsplit(' ').next());
        let query = head
            .uri
            .query()
            .unwrap_or_default()
            .split('&')
            .filter_map(|pair| pair.strip_prefix("key="));
        headers.chain(query).for_each(|key| self.add(key));
    }

    pub fn scrub(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, key| text.replace(key, REMOVED))
    }
}
