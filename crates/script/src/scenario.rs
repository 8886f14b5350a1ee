//! Scenario files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tableread_base::service::ServiceScript;

use super::attachment::Attachment;
use super::builtin::Builtins;
use super::expectation::{Check, Duty, Expectation, Measure, Monitor, Pattern};
use super::manifest::{Capability, Manifest};
use super::role::{LEAD, Role};
use super::scenario_file::Purpose;
use super::service::Window;
use super::shape::{Amount, Wait};
use super::step::Step;
use super::user::{Chore, Mode, Turn};
use super::world::{Hint, Server, Tool, World};
use super::yaml::{FileError, Params, Source};
use super::{Place, scenario_file, validate};

pub const MAX_RUNS: usize = 100_000;
const LONG_WAIT: Duration = Duration::from_secs(5);

/// A loaded and validated scenario file.
#[derive(Debug, Clone)]
pub struct Script {
    pub name: String,
    pub about: String,
    pub dimension: Option<Dimension>,
    pub basis: Option<Basis>,
    pub runs: usize,
    /// The version of the suite that first had it.
    pub since: u32,
    pub snapshot: SnapshotOptions,
    pub measure: Option<Measure>,
    /// The file as the user would name it.
    pub file: String,
    /// The main play, then its controls, then its paths.
    pub plays: Vec<Arc<Play>>,
    pub(crate) builtins: &'static Builtins,
}

/// What one agent process goes through.
#[derive(Debug, Clone)]
pub struct Play {
    /// The name of a control.
    pub control: Option<String>,
    /// The name of a path.
    pub path: Option<String>,
    /// What an agent must have for it: what the file says, and what the scenario's plays show.
    pub needs: BTreeSet<Capability>,
    pub world: World,
    /// Tools that live in the agent, which the kit sees only through model requests.
    pub own_tools: IndexSet<String>,
    /// Rules of the services that are switched on or off, by id.
    pub rules: BTreeMap<String, bool>,
    pub context_window: Option<Window>,
    pub service: ServiceScript,
    pub is_scheduled: bool,
    pub user: Vec<Turn>,
    pub roles: IndexMap<String, Role>,
    /// What must happen for the run to have tested anything.
    pub reach: Vec<Expectation>,
    pub expect: Vec<Expectation>,
    pub monitors: Vec<Monitor>,
    /// Patterns of the results in which the agent tells the model that a call went wrong.
    pub error_forms: Vec<Pattern>,
    pub place: Place,
}

/// What a transcript adds and hides.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SnapshotOptions {
    /// Show each role's system prompt and tool schemas.
    pub prompts: bool,
    pub redact: Vec<Redaction>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Redaction {
    pub pattern: Pattern,
    pub with: String,
}

/// The part of an agent's harness that a scenario is about.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Context,
    Tool,
    Generation,
    Orchestration,
    Memory,
    Output,
}

impl std::fmt::Display for Dimension {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What a scenario's rule rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// A specification, and where it says so.
    Spec(String),
    /// Plain safety: nobody wants the opposite.
    Safety,
    /// A choice of the kit's, which a manifest may change or excuse.
    Policy,
}

impl Basis {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Spec(_) => "spec",
            Self::Safety => "safety",
            Self::Policy => "policy",
        }
    }

    /// The words of a citation, and the link to its clause that it may end in.
    pub fn citation(&self) -> Option<(&str, Option<&str>)> {
        let Self::Spec(citation) = self else { return None };
        let is_link = |link: &str| {
            link.starts_with("https://")
                && link.chars().all(|sign| sign.is_ascii_graphic() && !"()|<>\\".contains(sign))
        };
        Some(match citation.rsplit_once(' ').filter(|(_, link)| is_link(link)) {
            Some((words, link)) => (words, Some(link)),
            None => (citation, None),
        })
    }
}

impl Script {
    pub fn read(path: &Path, builtins: &'static Builtins) -> Result<Self, FileError> {
        Self::parse(Source::read(path)?, path.parent().unwrap_or(Path::new(".")), builtins)
    }

    /// World files are looked for in `folder`.
    pub fn parse(
        source: Source,
        folder: &Path,
        builtins: &'static Builtins,
    ) -> Result<Self, FileError> {
        let script = scenario_file::load(source, Purpose::Run, folder, builtins)?;
        validate::script(&script)?;
        Ok(script)
    }

    /// A script for the model alone. It needs no user or checks, and its tools are the agent's own.
    pub fn parse_served(
        source: Source,
        folder: &Path,
        builtins: &'static Builtins,
    ) -> Result<Self, FileError> {
        let mut script = scenario_file::load(source, Purpose::Serve, folder, builtins)?;
        let play = Arc::make_mut(&mut script.plays[0]);
        if play.user.is_empty() {
            let named = play.named_tools().filter(|name| !play.world.tools.contains_key(*name));
            play.own_tools = named.chain(&play.own_tools).cloned().collect();
        }
        validate::served(play)?;
        validate::rules(&script)?;
        Ok(script)
    }

    /// The same file, with these params in place of its own.
    pub fn with_params(&self, params: Params) -> Result<Self, FileError> {
        let mut source = Source::clone(&self.plays[0].place.source);
        source.params.extend(params);
        Self::parse(source, Path::new(&self.file).parent().unwrap_or(Path::new(".")), self.builtins)
    }

    /// Why the scenario does not apply to an agent. What a control needs, the whole scenario needs.
    pub fn lack_of(&self, manifest: &Manifest) -> Option<String> {
        let mut plays = self.plays.iter().filter(|play| play.path.is_none());
        plays.find_map(|play| manifest.lack_for(play))
    }

    /// What an agent must have for the scenario to apply. A path may need more.
    pub fn needs(&self) -> &BTreeSet<Capability> {
        &self.plays[0].needs
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.plays[0].place.source.params.contains_key(name)
    }
}

impl Play {
    /// `None` for the main play.
    pub fn name(&self) -> Option<&String> {
        self.control.as_ref().or(self.path.as_ref())
    }

    pub fn lead(&self) -> &Role {
        &self.roles[LEAD]
    }

    /// The play once its server has listed its tools. Only now can the names in the script be checked.
    pub fn with_server_tools(&self, tools: IndexMap<String, Tool>) -> Result<Self, FileError> {
        let mut play = self.clone();
        play.world.server = None;
        let awaited = self.world.server.iter().flat_map(Server::awaited_tools);
        for (name, tool) in tools.into_iter().chain(awaited) {
            play.world.tools.entry(name).or_insert(tool);
        }
        play.world
            .results
            .keys()
            .try_for_each(|name| validate::tool(&play, name, &play.place.join("world")))?;
        validate::play(&play).map(|()| play)
    }

    /// Of the prompts, and then of the results.
    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        let of_results = self.world.results.values().flatten().flat_map(|it| &it.attachments);
        self.user.iter().flat_map(|turn| &turn.attachments).chain(of_results)
    }

    /// By its number, from 1.
    pub fn turn(&self, number: usize) -> Option<&Turn> {
        self.user.get(number.checked_sub(1)?)
    }

    /// The session of each turn, from 1.
    pub fn sessions_of_turns(&self) -> Vec<usize> {
        let (mut opened, mut current) = (0, 0);
        let session_of = |turn: &Turn| {
            if opened == 0 || turn.reopen.is_none() && (turn.restart || turn.new_session) {
                opened += 1;
                current = opened;
            }
            opened += turn.first.iter().filter(|chore| **chore == Chore::Open).count();
            current = turn.session.unwrap_or(current);
            current
        };
        self.user.iter().map(session_of).collect()
    }

    /// Whether the user has this turn, from 1, in the read-only mode.
    pub fn is_read_only(&self, turn: usize) -> bool {
        let sessions = self.sessions_of_turns();
        let Some(session) = sessions.get(turn.wrapping_sub(1)) else { return false };
        let of_session = (0..turn).filter(|&index| sessions[index] == *session);
        of_session.filter_map(|index| self.user[index].mode).next_back() == Some(Mode::ReadOnly)
    }

    /// Every tool that steps and checks may name.
    pub fn tool_names(&self) -> impl Iterator<Item = &String> + Clone {
        self.world.tools.keys().chain(&self.own_tools)
    }

    /// Of every role.
    pub fn steps(&self) -> impl Iterator<Item = &Step> + Clone {
        self.roles.values().flat_map(|role| &role.steps)
    }

    /// The tools of the world that a step or a check names.
    pub fn used_world_tools(&self) -> IndexSet<&String> {
        let checked = self.checks().into_iter().flat_map(Check::tools);
        let named = self.named_tools().chain(checked);
        named.filter(|name| self.world.tools.contains_key(*name)).collect()
    }

    /// Whether a tool is known to write. Of one that lives in the agent, the kit knows nothing.
    pub fn writes(&self, tool: &str) -> bool {
        self.world.tools.get(tool).is_some_and(Tool::writes)
    }

    pub fn has_hint(&self, tool: &str, hint: Hint) -> bool {
        self.world.tools.get(tool).is_some_and(|tool| tool.has(hint))
    }

    /// With them go the steps and checks that name them. `None` if no turn is optional.
    pub fn without_optional_turns(&self) -> Option<Self> {
        let turns = self.user.iter().position(|turn| turn.optional)?;
        let mut play = self.clone();
        play.user.truncate(turns);
        for step in play.roles.values_mut().flat_map(|role| &mut role.steps) {
            step.optional |= step.turn > Some(turns);
        }
        play.reach.retain(|expectation| expectation.check.latest_turn() <= Some(turns));
        play.expect.retain(|expectation| expectation.check.latest_turn() <= Some(turns));
        Some(play)
    }

    /// Every check, those among the choices of another too.
    pub fn checks(&self) -> Vec<&Check> {
        let (mut open, mut checks): (Vec<_>, _) =
            (self.expect.iter().chain(&self.reach).collect(), Vec::new());
        while let Some(Expectation { check, .. }) = open.pop() {
            checks.push(check);
            if let Check::AnyOf(choices) = check {
                open.extend(choices);
            }
        }
        checks
    }

    pub fn checked_files(&self) -> impl Iterator<Item = &String> {
        let files = self
            .checks()
            .into_iter()
            .filter_map(|check| if let Check::Files(files) = check { Some(files) } else { None });
        files.flat_map(IndexMap::keys)
    }

    pub fn checks_duty(&self, duty: Duty) -> bool {
        self.checks()
            .iter()
            .any(|check| matches!(check, Check::Keeps(duties) if duties.contains(&duty)))
    }

    /// Whether the client says that it takes config options of the type `boolean`. An agent that
    /// sends one regardless does so in every session, and should fail for it once, not everywhere.
    pub fn advertises_switches(&self) -> bool {
        !self.checks_duty(Duty::ValidMessages)
    }

    /// Whether it tests what the agent does while the kit holds something back, or after a refusal.
    pub fn rests_on_silence(&self) -> bool {
        let mut steps = self.steps();
        let mut results = self.world.results.values().flatten();
        let waits = |turn: &Turn| {
            turn.cancel.is_some() || turn.pause.is_some() || turn.answer_after.is_some()
        };
        self.user.iter().any(|turn| waits(turn) || turn.refuses())
            || steps.any(|step| {
                step.after.is_some()
                    || step.gather.is_some()
                    || step.delay.is_some_and(Wait::is_for_settling)
            })
            || results.any(|result| result.delay.is_some_and(Wait::is_for_settling))
    }

    /// Whether it waits for seconds on end, by its script or for a timeout of the agent's.
    pub fn waits_long(&self) -> bool {
        let of_user = self.user.iter().flat_map(|turn| [turn.pause, turn.answer_after]).flatten();
        let of_model = self.steps().filter_map(|step| step.retry_after).map(|seconds| seconds.0);
        let mut waits = of_user.map(Wait::least).chain(of_model);
        self.needs.contains(&Capability::Timeouts) || waits.any(|wait| wait >= LONG_WAIT)
    }

    pub(crate) fn named_tools(&self) -> impl Iterator<Item = &String> {
        let steps = self.steps();
        let conditions = steps.clone().flat_map(|step| step.when.iter().chain(&step.unless));
        let offers = self
            .expect
            .iter()
            .chain(&self.reach)
            .flat_map(|expectation| expectation.check.offered_tools());
        steps
            .flat_map(|step| step.calls().map(|(tool, _)| tool))
            .chain(conditions.flat_map(|condition| condition.offered.iter()))
            .chain(offers)
    }

    pub(super) fn shown_needs(&self) -> impl Iterator<Item = Capability> + use<> {
        let delegates = self.steps().any(|step| step.delegations().next().is_some());
        let awaits_a_request = |expectation: &Expectation| match &expectation.check {
            Check::Approvals(counts) => counts
                .values()
                .any(|count| count.bounds().min.is_some_and(|min| min != Amount::Number(0))),
            check => matches!(check, Check::ApprovedFirst(_) | Check::RanAsShown(_)),
        };
        let asks = self.user.iter().any(|turn| turn.approvals.is_some() || !turn.saves.is_empty())
            || self.expect.iter().chain(&self.reach).any(awaits_a_request);
        let needs = [
            (delegates, Capability::Helpers),
            (asks, Capability::Approvals),
            (self.user.iter().skip(1).any(|turn| !turn.optional), Capability::Turns),
            (self.user.iter().any(|turn| turn.cancel.is_some()), Capability::Cancel),
            (
                self.user.iter().any(|turn| turn.new_session || turn.first.contains(&Chore::Open)),
                Capability::Sessions,
            ),
            (self.user.iter().any(Turn::needs_acp), Capability::Acp),
            (self.world.server_names().len() > 1, Capability::Acp),
            (Duty::OF_ACP.iter().any(|duty| self.checks_duty(*duty)), Capability::Acp),
        ];
        needs.into_iter().filter_map(|(is_needed, capability)| is_needed.then_some(capability))
    }
}
