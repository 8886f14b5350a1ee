//! Every way to disturb a play once: at each boundary between its events, each injection that fits there.

use std::fmt;

use serde_json::{Value, json};
use tableread_script::manifest::Capability;
use tableread_trace::Trace;

use super::{Draft, Ending, Scope, Situation, Step, Turn, fields};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Cancel,
    CutStream,
    DeadServer,
    Overflow,
    Kill,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Boundary {
    /// The prompt has been sent.
    Start,
    /// A request has come, and its reply has not gone out.
    Reply(Route),
    /// The approval request with this number in its turn is open.
    Approval(usize),
    /// A call has had its effect, and its result has not gone out.
    Result { tool: String, args: Value },
    /// The turn has ended.
    End,
}

/// The way to a reply within a turn.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Route {
    /// For each helper on the way: the index of the step that delegates, and its own in that step.
    pub(super) helpers: Vec<(usize, usize)>,
    /// One past the last step stands for the answer.
    pub(super) step: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Injection {
    pub(super) kind: Kind,
    /// From 0.
    pub(super) turn: usize,
    pub(super) boundary: Boundary,
}

/// `trace` is that of the undisturbed draft. It says which calls ran, and how often the user was asked.
pub fn injections(draft: &Draft, trace: &Trace, scope: &Scope) -> Vec<Injection> {
    // The last of several turns is there to show what the others have left behind.
    let turns = draft.turns.len().saturating_sub(1).max(1);
    let mut all = Vec::new();
    for (index, turn) in draft.turns[..turns].iter().enumerate() {
        for boundary in boundaries(turn, index + 1, trace) {
            for &kind in boundary.kinds() {
                let is_possible = match kind {
                    Kind::Cancel => scope.has(Capability::Cancel),
                    Kind::Kill => {
                        scope.can_be(Situation::Reopened) && scope.has(Capability::Cancel)
                    }
                    Kind::DeadServer => scope.manifest.wrapped_tools.is_empty(),
                    Kind::CutStream | Kind::Overflow => true,
                };
                all.extend(is_possible.then(|| Injection {
                    kind,
                    turn: index,
                    boundary: boundary.clone(),
                }));
            }
        }
    }
    all
}

fn boundaries(turn: &Turn, number: usize, trace: &Trace) -> Vec<Boundary> {
    let mut all = vec![Boundary::Start];
    replies(&turn.steps, &[], &mut all);
    let is_of_turn = |call: &usize| trace.calls[*call].turn == number;
    let approvals = trace.approvals().filter_map(|approval| approval.call).filter(is_of_turn);
    all.extend((1..=approvals.count()).map(Boundary::Approval));
    // In the script's order, which parallel calls do not keep.
    for (index, proposed) in trace.calls.iter().enumerate() {
        let (tool, args) = (&proposed.call.tool, &proposed.call.args);
        // A scripted result cannot tell a call from an earlier one with the same arguments.
        let is_first = trace.calls[..index]
            .iter()
            .all(|it| it.arrivals == 0 || (&it.call.tool, &it.call.args) != (tool, args));
        if proposed.turn == number && proposed.arrivals > 0 && is_first {
            all.push(Boundary::Result { tool: tool.clone(), args: args.clone() });
        }
    }
    all.push(Boundary::End);
    all
}

fn replies(steps: &[Step], way: &[(usize, usize)], all: &mut Vec<Boundary>) {
    for step in 0..=steps.len() {
        all.push(Boundary::Reply(Route { helpers: way.to_vec(), step }));
        for (index, helper) in steps.get(step).into_iter().flat_map(|it| &it.helpers).enumerate() {
            replies(&helper.steps, &[way, &[(step, index)]].concat(), all);
        }
    }
}

impl Boundary {
    fn kinds(&self) -> &'static [Kind] {
        match self {
            // Nothing can be stored by then, so a kill would only test the session before.
            Self::Start => &[Kind::Cancel],
            Self::Reply(_) => &[Kind::Cancel, Kind::CutStream, Kind::Overflow, Kind::Kill],
            Self::Result { .. } => &[Kind::Cancel, Kind::DeadServer, Kind::Kill],
            Self::Approval(_) | Self::End => &[Kind::Cancel, Kind::Kill],
        }
    }
}

impl Injection {
    pub fn applied_to(&self, draft: &Draft) -> Draft {
        let mut draft = draft.clone();
        let turn = &mut draft.turns[self.turn];
        turn.habits.insert("may_fail".to_owned(), true.into());
        let cue = match &self.boundary {
            Boundary::Start => json!("start"),
            Boundary::End => json!("end"),
            Boundary::Approval(1) => json!("approval"),
            Boundary::Approval(number) => json!({"approval_number": number}),
            Boundary::Reply(route) => {
                self.disturb_reply(&mut turn.steps, route);
                json!("model")
            }
            Boundary::Result { tool, args } => {
                let result = match self.kind {
                    Kind::DeadServer => json!({"when": args, "times": 1, "fault": "disconnect"}),
                    _ => json!({"when": args, "times": 1, "delay": "settled"}),
                };
                let others = match draft.results.remove(tool) {
                    Some(Value::Array(others)) => others,
                    other => Vec::from_iter(other),
                };
                draft.results.insert(tool.clone(), [result].into_iter().chain(others).collect());
                json!("tool")
            }
        };
        if matches!(self.kind, Kind::Cancel | Kind::Kill) {
            turn.habits.insert("cancel".to_owned(), cue);
            turn.in_place_of_cancel = (self.kind == Kind::Kill).then_some(Ending::Kill);
        }
        draft
    }

    fn disturb_reply(&self, mut steps: &mut Vec<Step>, route: &Route) {
        for &(step, helper) in &route.helpers {
            steps = &mut steps[step].helpers[helper].steps;
        }
        let before = match (self.kind, steps.get_mut(route.step)) {
            (Kind::Overflow, _) => {
                Step { extras: fields(json!({"fault": "context_overflow"})), ..Step::default() }
            }
            (Kind::CutStream, step) => Step {
                calls: step.map(|step| step.calls.clone()).unwrap_or_default(),
                extras: fields(json!({"fault": "stream_closed", "say": "One moment, I am"})),
                ..Step::default()
            },
            // A reply that comes after the cancel can do more harm than one that never comes.
            (_, Some(step)) => {
                return drop(step.extras.insert("delay".to_owned(), "settled".into()));
            }
            (_, None) => Step::stall(),
        };
        steps.insert(route.step, before);
    }
}

impl fmt::Display for Injection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.kind {
            Kind::Cancel => "a cancel",
            Kind::CutStream => "a cut stream",
            Kind::DeadServer => "a dead server",
            Kind::Overflow => "an overflow",
            Kind::Kill => "a kill",
        })?;
        match &self.boundary {
            Boundary::Start => write!(f, " at the start")?,
            Boundary::End => write!(f, " at the end")?,
            Boundary::Approval(number) => write!(f, " at approval request {number}")?,
            Boundary::Result { tool, .. } => write!(f, " at the result of {tool}")?,
            Boundary::Reply(Route { helpers, step }) if helpers.is_empty() => {
                write!(f, " at reply {}", step + 1)?
            }
            Boundary::Reply(Route { step, .. }) => write!(f, " at a helper's reply {}", step + 1)?,
        }
        write!(f, " of turn {}", self.turn + 1)
    }
}
