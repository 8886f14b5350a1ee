//! Parallel calls get their ids in the order of arrival. A transcript shows them as if given in script order.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use tableread_base::text::sorted_json;
use tableread_script::world::{Action, id_number, id_of};
use tableread_trace::Trace;

type ScriptOrder = Vec<(usize, usize, usize)>;

pub struct Renaming(HashMap<String, String>);

impl Renaming {
    pub fn new(trace: &Trace) -> Self {
        let mut given: BTreeMap<&str, Vec<(ScriptOrder, &String)>> = BTreeMap::new();
        for execution in trace.executions() {
            let added = execution.change.as_ref().filter(|change| change.action == Action::Add);
            if let Some((change, call)) = added.zip(execution.arrival.call) {
                given
                    .entry(&change.collection)
                    .or_default()
                    .push((script_order(trace, call), &change.id));
            }
        }
        let mut names = HashMap::new();
        for mut ids in given.into_values() {
            let by_arrival: Vec<&String> = ids.iter().map(|(_, id)| *id).collect();
            // An id that was given twice is what the reader needs to see.
            if by_arrival.iter().collect::<HashSet<_>>().len() == by_arrival.len() {
                ids.sort();
                names.extend(
                    ids.into_iter()
                        .zip(by_arrival)
                        .map(|((_, id), name)| (id.clone(), name.clone())),
                );
            }
        }
        Self(names)
    }

    /// Renames an item, or a list of them and puts it in the order of its ids.
    pub fn apply(&self, value: Value) -> Value {
        match value {
            Value::Array(items) => {
                let mut items: Vec<Value> =
                    items.into_iter().map(|item| self.apply(item)).collect();
                items.sort_by_key(|item| item.as_object().and_then(|item| id_number(id_of(item))));
                items.into()
            }
            Value::Object(mut item) => {
                if let Some(name) = self.0.get(id_of(&item)) {
                    item.insert("id".to_owned(), name.as_str().into());
                }
                item.into()
            }
            other => other,
        }
    }

    pub fn apply_to_text(&self, result: &str) -> String {
        serde_json::from_str(result)
            .map_or_else(|_| result.to_owned(), |value| sorted_json(&self.apply(value)))
    }
}

/// The call's step, round and place in its reply, after those of the delegations that led to it.
fn script_order(trace: &Trace, call: usize) -> ScriptOrder {
    let position = trace.calls[call].position;
    let asking =
        trace.calls.iter().position(|proposed| proposed.call.helper == Some(position.conversation));
    let mut order = asking.map(|asking| script_order(trace, asking)).unwrap_or_default();
    order.push((position.step, position.round, call));
    order
}
