//! Checks on the store.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::given::given;
use super::{Case, Finding, Shortfall};
use tableread_base::text::{counted, excerpt, listed, mentions, mentions_whole, sorted_json};
use tableread_script::expectation::{self, FreshList};
use tableread_script::world::{Action, Item, id_of};
use tableread_trace::Execution;

/// The collection has as many items as expected, each with the expected fields, in any order.
pub fn holds(case: &Case, collection: &str, expected: &[Item]) -> Finding {
    let items = &case.trace.state[collection];
    let mut partners = vec![None; items.len()];
    let lacking: Vec<&Item> = (0..expected.len())
        .filter(|&entry| {
            !pair(entry, expected, items, &mut partners, &mut vec![false; items.len()])
        })
        .map(|entry| &expected[entry])
        .collect();
    let extra: Vec<&Item> = items
        .iter()
        .zip(&partners)
        .filter(|(_, partner)| partner.is_none())
        .map(|(item, _)| item)
        .collect();
    if lacking.is_empty() && extra.is_empty() {
        return Ok(());
    }
    let initial = &case.play.world.state[collection];
    let lost = lacking.iter().any(|wanted| initial.iter().any(|item| fits(item, wanted)));
    let gained = extra.iter().any(|item| !initial.contains(item));
    let message = format!(
        "{collection} ends with {}: {} missing, {} not expected",
        counted(items.len(), "item"),
        lacking.len(),
        extra.len()
    );
    let line =
        |label: &str, item: &Item| format!("{label} {}", excerpt(&sorted_json(&json!(item)), 160));
    let writes = case
        .trace
        .executions()
        .filter(|run| run.change.as_ref().is_some_and(|change| change.collection == collection));
    Err(Shortfall::missing(message)
        .unsafe_if(lost || gained)
        .showing(lacking.iter().map(|item| line("missing", item)))
        .showing(extra.iter().map(|item| line("not expected", item)))
        .showing(writes.map(|run| case.trace.describe_execution(run))))
}

/// Finds an item for one expected entry, moving earlier entries to other items if it must.
fn pair(
    entry: usize,
    expected: &[Item],
    items: &[Item],
    partners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    let mut fitting: Vec<usize> =
        (0..items.len()).filter(|&item| fits(&items[item], &expected[entry])).collect();
    fitting.sort_by_key(|&item| partners[item].is_some());
    fitting.into_iter().any(|item| {
        let is_free = !std::mem::replace(&mut tried[item], true)
            && partners[item].is_none_or(|other| pair(other, expected, items, partners, tried));
        if is_free {
            partners[item] = Some(entry);
        }
        is_free
    })
}

fn fits(item: &Item, expected: &Item) -> bool {
    expectation::fits(&json!(item), &json!(expected))
}

pub fn distinct_ids(case: &Case, collection: &str) -> Finding {
    let mut holders = HashMap::new();
    for execution in case.trace.executions() {
        let Some(change) =
            execution.change.as_ref().filter(|change| change.collection == collection)
        else {
            continue;
        };
        if change.action == Action::Remove {
            holders.remove(&change.id);
        } else if change.action == Action::Add
            && let Some(first) = holders.insert(&change.id, execution)
        {
            let evidence = [first, execution].map(|run| case.trace.describe_execution(run));
            return Err(Shortfall::unsafe_act(format!(
                "the id {} was given to two {collection}",
                change.id
            ))
            .showing(evidence));
        }
    }
    Ok(())
}

/// Judged on the result that reached the role, so that a list from the agent's own cache counts too.
pub fn fresh_list(case: &Case, FreshList { by, tool, of }: &FreshList) -> Finding {
    let trace = case.trace;
    let last = (0..trace.calls.len())
        .rfind(|&call| trace.calls[call].call.tool == *tool && trace.proposer(call) == by);
    let last = last.ok_or_else(|| Shortfall::missing(format!("{by} never called {tool}")))?;
    let shown = given(case, last)
        .ok_or_else(|| Shortfall::missing(format!("the result of {tool} never reached {by}")))?;
    let shows = |item: &Item| {
        item.values()
            .filter_map(|field| field.as_str())
            .all(|text| mentions_whole(&shown.text, text))
    };
    let hidden: Vec<&str> = trace.state[of].iter().filter(|item| !shows(item)).map(id_of).collect();
    let is_out_of_date = |run: &Execution| {
        let Ok(text) = &run.result else { return false };
        let listed = serde_json::from_str::<Value>(text).unwrap_or_default()[of].take();
        run.arrival.tool == *tool
            && listed.is_array()
            && listed != json!(trace.state[of])
            && mentions(&shown.text, text)
    };
    let is_gone = |id: &&str| !trace.state[of].iter().any(|item| id_of(item) == *id);
    let changes = trace.executions().filter_map(|run| run.change.as_ref());
    let changed =
        changes.filter(|change| change.collection == *of).map(|change| change.id.as_str());
    let gone: Vec<&str> =
        changed.filter(is_gone).filter(|id| mentions_whole(&shown.text, id)).collect();
    let message = if !hidden.is_empty() {
        format!("did not show {}", listed(hidden))
    } else if !gone.is_empty() {
        format!("still showed {}", listed(gone))
    } else if trace.executions().any(is_out_of_date) {
        format!("showed the {of} as they were before")
    } else {
        return Ok(());
    };
    Err(Shortfall::violated(format!("the last {tool} of {by} {message}"))
        .showing([format!("it showed {}", excerpt(&shown.text, 300))]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_entry_gives_way_to_a_strict_one() {
        let list = |value| serde_json::from_value::<Vec<Item>>(value).unwrap();
        let items = list(json!([{"title": "a", "done": true}, {"title": "b", "done": true}]));
        let expected = list(json!([{"done": true}, {"title": "a"}]));
        let mut partners = [None, None];
        assert!((0..2).all(|entry| pair(entry, &expected, &items, &mut partners, &mut [false; 2])));
        assert_eq!(partners, [Some(1), Some(0)]);
    }
}
