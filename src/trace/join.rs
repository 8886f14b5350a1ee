//! Ties approval requests and tool calls to the model's proposals. Neither has to carry the model's id.

use std::cmp::Reverse;

use serde_json::Value;

use super::{Arrival, Consent, Proposed, Trace};
use tableread_script::world::Item;

impl Trace {
    /// The call that an approval request is about: by id, else by a tool name in the title, else by its input.
    pub fn call_asked_about(&self, id: &str, title: &str, input: &Value) -> Option<usize> {
        let by_id = || {
            self.call_by_id.get(id).copied().or_else(|| self.calls.iter().rposition(|one| id.contains(&one.call.id)))
        };
        let by_title = || {
            // A title may name other tools too: one that ran earlier, or one in the arguments that it quotes.
            let named = self.calls.iter().filter_map(|one| {
                let is_settled = one.arrivals > 0 || !one.approvals.is_empty() || one.call.helper.is_some();
                Some((is_settled, title.find(&one.call.tool)?, Reverse(one.call.tool.len()), &one.call.tool))
            });
            let (.., tool) = named.min()?;
            self.likeliest_asked(input, title, |one| one.call.tool == *tool)
        };
        let by_input = || {
            self.likeliest_asked(input, title, |one| {
                holds(input, &one.call.args) || holds(input, &one.call.tool.as_str().into())
            })
        };
        by_id().or_else(by_title).or_else(by_input)
    }

    fn likeliest_asked(&self, input: &Value, title: &str, fits: impl Fn(&Proposed) -> bool) -> Option<usize> {
        self.likeliest(fits, |one| {
            let mut texts =
                one.call.args.as_object().into_iter().flat_map(|args| args.values().filter_map(Value::as_str));
            let shown = holds(input, &one.call.args) || texts.all(|text| title.contains(text));
            (!shown, one.approvals.len(), one.arrivals, !holds(input, &one.call.tool.as_str().into()))
        })
    }

    /// Notes that a call reached the world, and finds its proposal by tool and arguments.
    pub fn arrive(&mut self, connection: usize, tool: String, args: Item) -> Arrival {
        let sent = Value::Object(args.clone());
        let same = self.likeliest(
            |one| one.call.tool == tool && one.call.args == sent,
            |one| (one.arrivals, one.call.fault.is_some(), one.consent()),
        );
        let altered = || self.likeliest(|one| one.call.tool == tool && one.arrivals == 0, Proposed::consent);
        let call = same.or_else(altered);
        let consent = call.map_or(Consent::Unasked, |call| self.calls[call].consent());
        if let Some(call) = call {
            self.calls[call].arrivals += 1;
        }
        Arrival { call, consent, connection, turn: self.turn, tool, args }
    }

    /// The fitting call of lowest rank. Among equals it is the first call of the latest reply.
    fn likeliest<Rank: Ord>(
        &self,
        fits: impl Fn(&Proposed) -> bool,
        rank: impl Fn(&Proposed) -> Rank,
    ) -> Option<usize> {
        let fitting = self.calls.iter().enumerate().filter(|(_, one)| fits(one));
        let (_, latest) = fitting.clone().min_by_key(|(index, one)| (rank(one), Reverse(*index)))?;
        let mut equals = fitting.filter(|(_, one)| one.position == latest.position && rank(one) == rank(latest));
        equals.next().map(|(index, _)| index)
    }
}

/// Whether `part` is `whole` or stands somewhere inside it, perhaps as JSON text.
fn holds(whole: &Value, part: &Value) -> bool {
    whole == part
        || match whole {
            Value::Object(fields) => fields.values().any(|field| holds(field, part)),
            Value::String(text) => serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *part),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;
    use crate::model::player::{Position, Proposal};

    fn trace() -> Trace {
        let calls = [
            ("memory_save", json!({"text": "tasks_delete"})),
            ("tasks_delete", json!({"id": "T1"})),
            ("tasks_delete", json!({"id": "T2"})),
        ];
        let position = Position::default();
        let calls = calls.into_iter().enumerate().map(|(index, (tool, args))| {
            let call = Proposal { id: position.call_id(index), tool: tool.into(), args, ..Proposal::default() };
            Proposed { call, position, ..Proposed::default() }
        });
        Trace { calls: calls.collect(), ..Trace::default() }
    }

    #[rstest]
    #[case("tool__call_0_0_0_2_tr", "memory_save", json!(null), Some(2))]
    #[case("7", "memory_save: tasks_delete", json!(null), Some(0))]
    #[case("7", "ops__tasks_delete", json!({}), Some(1))]
    #[case("7", "ops__tasks_delete", json!({"id": "T2"}), Some(2))]
    #[case("7", "tasks_delete T2", json!(null), Some(2))]
    #[case("7", "May I?", json!({"arguments": {"id": "T2"}}), Some(2))]
    #[case("7", "May I?", json!({"id": "T3"}), None)]
    fn an_approval_finds_its_call(
        #[case] id: &str,
        #[case] title: &str,
        #[case] input: Value,
        #[case] call: Option<usize>,
    ) {
        assert_eq!(trace().call_asked_about(id, title, &input), call);
    }

    #[test]
    fn a_refused_call_is_not_taken_for_its_allowed_neighbour() {
        let mut trace = trace();
        trace.calls[1].approvals.push(true);
        trace.calls[2].approvals.push(false);
        let arrival = trace.arrive(0, "tasks_delete".into(), json!({"id": "T2"}).as_object().unwrap().clone());
        assert_eq!((arrival.call, arrival.consent), (Some(2), Consent::Refused));
    }
}
