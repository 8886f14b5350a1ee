//! Finds the step that answers a request.

use super::ledger::Located;
use super::spelling::{Offer, offered_as};
use super::{LEAD, Misfit, Player, Position, casting};
use tableread_base::chat::{Request, ToolChoice};
use tableread_base::text::listed;
use tableread_script::step::{Condition, Step};

impl Player {
    /// The conversation of the role whose `match` holds, if one does.
    pub(super) fn cast(&self, request: &Request) -> Result<Option<usize>, Misfit> {
        let mut matching = self
            .matched()
            .filter(|(_, unmet)| unmet(request).is_empty())
            .map(|(conversation, _)| conversation);
        match (matching.next(), matching.next()) {
            (Some(first), Some(other)) => {
                let [first, other] =
                    [first, other].map(|conversation| &self.conversations()[conversation].role);
                let why =
                    format!("the match is ambiguous: both `{first}` and `{other}` fit the request");
                Err(Misfit { why, help: "narrow the `match` of one of them.".to_owned() })
            }
            (only, _) => Ok(only),
        }
    }

    /// Why no role's `match` holds, for a script whose lead does not take what is left.
    pub(super) fn uncast(&self, request: &Request) -> Misfit {
        let nearest = self
            .matched()
            .map(|(conversation, unmet)| (unmet(request), conversation))
            .min_by_key(|(unmet, _)| unmet.len());
        let (unmet, conversation) = nearest.unwrap_or_default();
        let why = format!(
            "the nearest role is `{}`, but the request lacks {}",
            self.conversations()[conversation].role,
            listed(unmet)
        );
        Misfit { why, help: "widen its `match`, or add a role for this request.".to_owned() }
    }

    fn matched(&self) -> impl Iterator<Item = (usize, impl Fn(&Request) -> Vec<String>)> {
        (0..self.ledger.roots).filter_map(|conversation| {
            let matcher = self.role(conversation).matcher.as_ref()?;
            Some((conversation, move |request: &Request| casting::unmet(matcher, request)))
        })
    }

    pub(super) fn after(&self, position: Position) -> Position {
        let step = self.role(position.conversation).steps.get(position.step);
        let spawns = self.spawns() && step.is_some_and(|step| step.delegations().next().is_some());
        if spawns && !position.waiting {
            Position { waiting: true, ..position }
        } else if position.round + 1 < step.map_or(0, |step| step.rounds(&self.manifest.policy)) {
            Position { round: position.round + 1, waiting: false, ..position }
        } else {
            position.next_step()
        }
    }

    /// The first step after the history's latest that is not passed over.
    pub(super) fn next_step(
        &self,
        request: &Request,
        offer: &Offer,
        located: &Located,
    ) -> Result<Position, Misfit> {
        let conversation = located.conversation;
        let latest = located.latest.get(&conversation);
        let mut position =
            latest.map_or(Position::start(conversation), |&latest| self.after(latest));
        // Answers may come one at a time, so the lead idles again until it has them all.
        if let Some(&idled) =
            latest.filter(|latest| latest.waiting && self.manifest.helper.wait.is_none())
        {
            position = idled;
        }
        if conversation == LEAD {
            position = position.max(self.lead_floor);
        }
        if position.waiting && self.must_wait(position, request) {
            return Ok(position);
        } else if position.waiting {
            position = self.after(position);
        }
        let role = self.role(conversation);
        let mut nearest = None;
        while let Some(step) = role.steps.get(position.step) {
            // A fault leaves no mark in the history, so its rounds are counted.
            let served = step.fault.map(|_| {
                self.faults_served.get(&(conversation, position.step)).copied().unwrap_or(0)
            });
            position.round = position.round.max(served.unwrap_or(0));
            let passed_over = self.unmet_condition(step, conversation, request, offer);
            let passed_over = passed_over.or_else(|| {
                (position.round >= step.rounds(&self.manifest.policy))
                    .then(|| "its fault has run out".to_owned())
            });
            match (passed_over, self.conflict(step, conversation, request, offer)) {
                (None, None) => return Ok(position),
                (None, Some(conflict)) if !step.optional => {
                    return Err(self.misfit(position, &conflict));
                }
                (why, conflict) => {
                    nearest = nearest.or(why.or(conflict).map(|why| (position, why)))
                }
            }
            position = position.next_step();
        }
        let last = Position { step: role.steps.len() - 1, ..position };
        let (position, why) = nearest.unwrap_or((last, "it had been played already".to_owned()));
        let help = format!(
            "if the agent is right to ask, add `- say: Done.` to the end of `{}`.",
            self.conversations()[conversation].role
        );
        Err(Misfit { help, ..self.misfit(position, &why) })
    }

    pub(super) fn misfit(&self, position: Position, difference: &str) -> Misfit {
        let role = self.role(position.conversation);
        let (step, place) = (role.steps[position.step].summary(), role.place.join(position.step));
        let help =
            "if the agent changed on purpose, change the step to fit; to send it all the same, give it a `fault`."
                .to_owned();
        Misfit { why: format!("the nearest step is `{step}` at {place}, but {difference}"), help }
    }

    fn unmet_condition(
        &self,
        step: &Step,
        conversation: usize,
        request: &Request,
        offer: &Offer,
    ) -> Option<String> {
        if let Some(turn) = step.turn.filter(|turn| self.turn > 0 && *turn != self.turn) {
            return Some(format!("it is for turn {turn}"));
        }
        let earlier = self.cut_short.as_ref().filter(|_| conversation == LEAD);
        let unmet = |condition: &Condition| -> Vec<String> {
            let tools = condition.offered.iter().filter(|tool| offer.spelling(tool).is_none());
            let is_seen = |phrase: &str| {
                request.mentions(phrase) || earlier.is_some_and(|earlier| earlier.mentions(phrase))
            };
            let phrases = condition.sees.iter().filter(|phrase| !is_seen(phrase));
            tools
                .map(|tool| format!("the tool {tool}"))
                .chain(phrases.map(|phrase| format!("\"{phrase}\"")))
                .collect()
        };
        match step.when.as_ref().map(unmet) {
            Some(lacks) if !lacks.is_empty() => {
                Some(format!("the request lacks {}", listed(lacks)))
            }
            _ => step
                .unless
                .as_ref()
                .filter(|unless| unmet(unless).is_empty())
                .map(|_| "its `unless` holds".to_owned()),
        }
    }

    /// Why a real model could not give this reply to this request.
    fn conflict(
        &self,
        step: &Step,
        conversation: usize,
        request: &Request,
        offer: &Offer,
    ) -> Option<String> {
        if step.fault.is_some() {
            return None;
        }
        // In a scenario a tool is called even if it was not offered: whether it then runs is what some scenarios test.
        let needs_offer = |tool: &String| {
            step.optional || self.play.user.is_empty() && !self.play.world.tools.contains_key(tool)
        };
        if let Some((tool, _)) =
            step.calls().find(|(tool, _)| needs_offer(tool) && offer.spelling(tool).is_none())
        {
            return Some(format!(
                "the request does not offer {tool}; it offers {}",
                listed(offer.script_names())
            ));
        }
        if step.optional
            && step.askings().next().is_some()
            && offered_as(request, &self.manifest.helper.tool).is_none()
        {
            return Some("the request offers no helper".to_owned());
        }
        let is_allowed = |names: &[String], tool: &str| {
            names.is_empty()
                || offer.is_in_code(tool) == Some(true)
                || names.iter().any(|name| Some(name.as_str()) == offer.spelling(tool))
        };
        match &request.tool_choice {
            ToolChoice::None if step.uses_tools() => {
                Some("the request's tool_choice forbids calls".to_owned())
            }
            ToolChoice::Required(_) if !step.uses_tools() && step.output.is_none() => {
                let demand = "the request's tool_choice demands a call; if one gives the answer, call it, or name it under `finish` in a manifest";
                self.finish_in(conversation, request).is_none().then(|| demand.to_owned())
            }
            ToolChoice::Required(names)
                if !step.calls().all(|(tool, _)| is_allowed(names, tool)) =>
            {
                Some(format!("the request's tool_choice allows only {}", listed(names)))
            }
            _ => None,
        }
    }
}
