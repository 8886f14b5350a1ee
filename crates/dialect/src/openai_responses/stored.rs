//! The items of a stored response, for `previous_response_id` and item references.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::store::{Store, Stored};

/// Those that it read, then those that it wrote.
pub fn items(stored: &Stored) -> impl Iterator<Item = &RawValue> {
    elements(&stored.input).chain(elements(&stored.output))
}

pub fn item(store: &Store, id: &str) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Identified<'a> {
        id: &'a str,
    }
    let has_id = |item: &&RawValue| {
        serde_json::from_str::<Identified>(item.get()).is_ok_and(|item| item.id == id)
    };
    elements(&store.output(id)?).find(has_id).map(RawValue::to_owned)
}

fn elements(array: &str) -> impl Iterator<Item = &RawValue> {
    serde_json::from_str::<Vec<_>>(array).expect("a response is stored as JSON arrays").into_iter()
}
