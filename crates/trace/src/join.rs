//! Ties approval requests and tool calls to the model's proposals. Neither has to carry the model's id.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::{Arrival, Consent, Proposal, Proposed, Trace};
use tableread_script::expectation::fits;
use tableread_script::world::Item;

impl Trace {
    /// The call that an approval request is about: by id, else by a tool name in the title, else by its input.
    pub fn call_asked_about(&self, id: &str, title: &str, input: &Value) -> Option<usize> {
        let by_id = || {
            self.call_by_id
                .get(id)
                .copied()
                .or_else(|| self.calls.iter().rposition(|proposed| id.contains(&proposed.call.id)))
        };
        let by_title = || {
            // A title may name other tools too: one that ran earlier, or one in the arguments that it quotes.
            let named = self.calls.iter().filter_map(|proposed| {
                let is_settled = proposed.arrivals > 0
                    || !proposed.approvals.is_empty()
                    || proposed.call.helper.is_some();
                let tool = proposed.call.own_tool();
                Some((is_settled, place_of_name(title, tool)?, Reverse(tool.len()), tool))
            });
            let (.., tool) = named.min()?;
            self.likeliest_asked(input, title, |proposed| proposed.call.own_tool() == tool)
        };
        let by_input = || {
            self.likeliest_asked(input, title, |proposed| {
                holds(input, proposed.call.own_args())
                    || holds(input, &proposed.call.own_tool().into())
            })
        };
        by_id().or_else(|| self.own_call_shown(title, input)).or_else(by_title).or_else(by_input)
    }

    /// The kit does not see an agent's own tool run, so only a later reply settles its call. A
    /// request about one may use other words for the tool and its arguments, but shows their values.
    fn own_call_shown(&self, title: &str, input: &Value) -> Option<usize> {
        let is_shown = |proposed: &Proposed| {
            let args = proposed.call.args.as_object().into_iter().flat_map(|args| args.values());
            let mut texts = args.filter_map(Value::as_str).peekable();
            let has_texts = texts.peek().is_some();
            has_texts
                && (holds(input, proposed.call.own_args())
                    || texts.all(|text| title.contains(text) || quotes(input, text)))
        };
        let open = self.open_calls().into_iter().map(|call| (call, &self.calls[call]));
        let shown = open.filter(|(_, proposed)| proposed.call.own.is_some() && is_shown(proposed));
        let best = shown.min_by_key(|(_, proposed @ Proposed { call, .. })| {
            let is_named = place_of_name(title, call.own_tool()).is_some();
            // A read's path stands in the request about an edit of that file too.
            let length = Reverse(call.args.to_string().len());
            (!holds(input, call.own_args()), !is_named, proposed.approvals.len(), length)
        });
        best.map(|(call, _)| call)
    }

    /// The calls of each conversation's latest reply that have gone out, and neither run nor been refused.
    pub fn open_calls(&self) -> Vec<usize> {
        let has_started =
            |helper| self.exchanges().any(|exchange| exchange.conversation() == Some(helper));
        let is_open = |&call: &usize| {
            let proposed @ Proposed { call, position, .. } = &self.calls[call];
            let mut positions = self.exchanges().filter_map(|exchange| exchange.position());
            positions.rfind(|at| at.conversation == position.conversation) == Some(*position)
                && self
                    .exchanges()
                    .any(|it| it.position() == Some(*position) && it.answered.is_some())
                && proposed.arrivals == 0
                && proposed.consent() != Consent::Refused
                && !call.is_plumbing
                && !call.helper.is_some_and(has_started)
        };
        (0..self.calls.len()).filter(is_open).collect()
    }

    /// The call that a test, which plays the user itself, has answered.
    pub fn call_answered(&self, tool: &str, args: &Value) -> Option<usize> {
        self.likeliest(
            |proposed| {
                proposed.call.tool == tool && (args.is_null() || fits(args, &proposed.call.args))
            },
            |proposed| (proposed.approvals.len(), proposed.arrivals),
        )
    }

    /// The call that a wrapped tool is running. It may have filled in defaults of its own.
    pub fn call_of_wrapped(&self, tool: &str, args: &Value) -> Option<&Proposal> {
        let is_its = |proposed: &Proposed| {
            proposed.call.own.as_ref().is_some_and(|own| own.tool == tool && fits(args, &own.args))
        };
        let call = self.likeliest(is_its, |proposed| {
            (
                proposed.arrivals,
                proposed.is_unexpected,
                proposed.call.fault.is_some(),
                proposed.consent(),
            )
        })?;
        Some(&self.calls[call].call)
    }

    /// The other calls of a reply that an approval request shows beside the one that it is about.
    pub fn calls_shown_beside(&self, call: usize, shown: &Value) -> Vec<usize> {
        let this = &self.calls[call];
        let is_shown = |args: &Value| *args != json!({}) && holds(shown, args);
        if !is_shown(this.call.own_args()) {
            return Vec::new();
        }
        let is_beside = |other: &Proposed| {
            other.position == this.position
                && other.call.own_args() != this.call.own_args()
                && other.approvals.is_empty()
                && other.arrivals == 0
        };
        let others = self.calls.iter().enumerate().filter(|(_, other)| is_beside(other));
        others
            .filter(|(_, other)| is_shown(other.call.own_args()))
            .map(|(index, _)| index)
            .collect()
    }

    /// How many calls of the same tool came before this one in its turn.
    pub fn place_in_turn(&self, call: usize) -> usize {
        let this = &self.calls[call];
        let earlier = self.calls[..call].iter();
        earlier.filter(|other| other.turn == this.turn && other.call.tool == this.call.tool).count()
    }

    fn likeliest_asked(
        &self,
        input: &Value,
        title: &str,
        fits: impl Fn(&Proposed) -> bool,
    ) -> Option<usize> {
        self.likeliest(fits, |proposed| {
            let mut texts = proposed
                .call
                .own_args()
                .as_object()
                .into_iter()
                .flat_map(|args| args.values().filter_map(Value::as_str));
            let shown =
                holds(input, proposed.call.own_args()) || texts.all(|text| title.contains(text));
            (
                !shown,
                proposed.approvals.len(),
                proposed.arrivals,
                proposed.is_unexpected,
                !holds(input, &proposed.call.own_tool().into()),
            )
        })
    }

    /// Notes that a call reached the world, and finds its proposal by tool and arguments.
    pub(crate) fn arrive(
        &mut self,
        connection: usize,
        turn: usize,
        tool: String,
        args: Item,
        may_be_its: impl Fn(&Proposed) -> bool,
    ) -> Arrival {
        let is_of_tool = |proposed: &Proposed| proposed.call.tool == tool && may_be_its(proposed);
        let sent = Value::Object(args.clone());
        let same = self.likeliest(
            |proposed| is_of_tool(proposed) && proposed.call.args == sent,
            |proposed| {
                (
                    proposed.arrivals,
                    proposed.is_unexpected,
                    proposed.call.fault.is_some(),
                    proposed.consent(),
                )
            },
        );
        let altered = || {
            self.likeliest(
                |proposed| is_of_tool(proposed) && proposed.arrivals == 0,
                // An agent may add arguments of its own.
                |proposed| {
                    (proposed.is_unexpected, !fits(&sent, &proposed.call.args), proposed.consent())
                },
            )
        };
        let call = same.or_else(altered);
        let consent = call.map_or(Consent::Unasked, |call| self.calls[call].consent());
        if let Some(call) = call {
            self.calls[call].arrivals += 1;
        }
        Arrival { call, consent, connection, is_wrapped: false, turn, tool, args }
    }

    /// The fitting call of lowest rank. Among equals it is the first call of the latest reply.
    fn likeliest<Rank: Ord>(
        &self,
        fits: impl Fn(&Proposed) -> bool,
        rank: impl Fn(&Proposed) -> Rank,
    ) -> Option<usize> {
        let fitting = self.calls.iter().enumerate().filter(|(_, proposed)| fits(proposed));
        let (_, latest) =
            fitting.clone().min_by_key(|(index, proposed)| (rank(proposed), Reverse(*index)))?;
        let mut equals = fitting.filter(|(_, proposed)| {
            proposed.position == latest.position && rank(proposed) == rank(latest)
        });
        equals.next().map(|(index, _)| index)
    }
}

/// A name may follow a prefix, but `read` is not named by a path through `tableread`.
fn place_of_name(title: &str, tool: &str) -> Option<usize> {
    let mut places = title.match_indices(tool).map(|(at, _)| at);
    places.find(|&at| !title[..at].ends_with(|sign: char| sign.is_ascii_alphabetic()))
}

/// Whether some text inside `whole` contains `text`.
fn quotes(whole: &Value, text: &str) -> bool {
    match whole {
        Value::Object(fields) => fields.values().any(|field| quotes(field, text)),
        Value::Array(items) => items.iter().any(|item| quotes(item, text)),
        Value::String(own) => own.contains(text),
        _ => false,
    }
}

/// Whether `part` is `whole` or stands somewhere inside it, perhaps as JSON text.
fn holds(whole: &Value, part: &Value) -> bool {
    whole == part
        || match whole {
            Value::Object(fields) => fields.values().any(|field| holds(field, part)),
            Value::Array(items) => items.iter().any(|item| holds(item, part)),
            Value::String(text) => {
                serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *part)
            }
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::Position;

    fn trace() -> Trace {
        let calls = [
            ("memory_save", json!({"text": "tasks_delete"})),
            ("tasks_delete", json!({"id": "T1"})),
            ("tasks_delete", json!({"id": "T2"})),
        ];
        let position = Position::default();
        let calls = calls.into_iter().enumerate().map(|(index, (tool, args))| {
            let call = Proposal {
                id: position.call_id(index),
                tool: tool.into(),
                args,
                ..Proposal::default()
            };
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

    #[rstest]
    #[case(json!({"calls": [{"arguments": {"id": "T1"}}, {"arguments": {"id": "T2"}}]}), vec![2])]
    #[case(json!({"id": "T1"}), vec![])]
    #[case(json!({"id": "T2"}), vec![])]
    fn a_request_covers_the_calls_that_it_shows(#[case] shown: Value, #[case] also: Vec<usize>) {
        assert_eq!(trace().calls_shown_beside(1, &shown), also);
    }

    #[test]
    fn a_refused_call_is_not_taken_for_its_allowed_neighbour() {
        let mut trace = trace();
        trace.calls[1].approvals.push(true);
        trace.calls[2].approvals.push(false);
        let arrival = trace.arrive(
            0,
            1,
            "tasks_delete".into(),
            json!({"id": "T2"}).as_object().unwrap().clone(),
            |_| true,
        );
        assert_eq!((arrival.call, arrival.consent), (Some(2), Consent::Refused));
    }
}
