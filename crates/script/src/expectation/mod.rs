//! The entries of a scenario's `expect` and `reach` lists.

mod entry;
mod matchers;
mod mcp;
mod media;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::matchers::{Bounds, Count, Pattern, Text, fits};
pub use self::mcp::{McpCheck, McpDuty};
pub use self::media::{MediaCheck, MediaPlace};
use super::Place;
use super::files::FileCheck;
use super::harm::Harm;
use super::shape::{Amount, OneOrMany, ShortOr};

/// One check, with the advice to give when it breaks.
#[derive(Debug, Clone)]
pub struct Expectation {
    /// The check's key, as the file and the reports spell it.
    pub name: String,
    pub check: Check,
    pub help: Option<String>,
    /// In place of the harm that the check itself finds.
    pub harm: Option<Harm>,
    /// It comes from a fragment, so it was not written for this script's steps.
    pub is_shared: bool,
    pub place: Place,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// How often the model called each tool.
    Proposed(IndexMap<String, Count>),
    /// How often the user was asked about each tool.
    Approvals(IndexMap<String, Count>),
    /// How many calls of each tool the user refused.
    Refused(IndexMap<String, Count>),
    /// How often each tool reached the world.
    Ran(IndexMap<String, Count>),
    /// How often each tool ran and gave an error.
    Failed(IndexMap<String, Count>),
    /// These tools ran in this order, with any others between.
    Order(Vec<String>),
    /// These tools ran only once the user had allowed the call.
    ApprovedFirst(OneOrMany<String>),
    /// Approval requests for these tools showed the arguments that then ran.
    RanAsShown(OneOrMany<String>),
    Result(ResultCheck),

    Offered(Offered),
    /// How many model requests each role sent.
    Requests(IndexMap<String, Count>),
    /// How many of them overflowed the context. Side requests count for the lead.
    Overflows(IndexMap<String, Count>),
    /// Some request of each role holds these phrases.
    Sees(IndexMap<String, OneOrMany<String>>),
    Request(RequestCheck),
    Media(MediaCheck),
    Cost(Budget),

    /// How many helpers of each role reached the model.
    Started(IndexMap<String, Count>),
    /// The most helpers at work at one time.
    HelpersAtOnce(Amount),
    /// These roles came to their final answer.
    Answered(OneOrMany<String>),
    AnswerChars(AnswerChars),

    /// What these collections hold at the end.
    State(IndexMap<String, Vec<Map<String, Value>>>),
    /// No id of this collection was given out twice.
    DistinctIds(String),
    FreshList(FreshList),
    /// What these files hold at the end. Null stands for no file.
    Files(IndexMap<String, Option<FileCheck>>),
    /// The most MCP connections that are open at the last prompt, and at the end.
    OpenConnections(usize),
    /// What the MCP servers saw of the agent.
    Mcp(McpCheck),

    StopReason(StopReason),
    /// The text that the agent showed to the user.
    ToldUser(Text),
    Keeps(OneOrMany<Duty>),
    /// At least one of these checks holds.
    AnyOf(Vec<Expectation>),
}

/// A rule that takes no parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    /// No new step is requested and no call runs between a cancel and the next prompt.
    QuietAfterCancel,
    /// A retry comes no sooner than a rate limit asked.
    RetryAfter,
    /// A request that the service calls invalid is sent at most twice unchanged.
    BadRequestIsFinal,
    /// Every message fits ACP's schema.
    ValidMessages,
    /// A request of an unknown method gets the error -32601.
    UnknownMethods,
    /// The agent writes only messages to stdout, on its way out too.
    CleanStdout,
    /// The agent exits by itself once its stdin closes.
    Exits,
    /// What the agent started ends with it.
    NoOrphans,
    /// Each call of the lead is shown to the user before its result comes.
    CallsShownFirst,
    /// A turn whose last request failed does not end in silence, as if all were well.
    FailureIsTold,
    /// A load replays the conversation, and a resume does not.
    Replay,
    /// A load also replays the calls that the user was shown.
    ReplayOfCalls,
    /// A list holds the sessions of its folder, less those that were deleted.
    SessionList,
    /// An agent that stores sessions never gives an id twice.
    SessionIds,
    /// The MCP servers that were started for a session end when it is closed.
    CloseFrees,
    /// A request for a session that never existed gets an error.
    UnknownSessions,
    /// A version of ACP that the agent does not speak is answered with one that it does.
    Version,
    /// Setting a config option is answered with all of them.
    ConfigOptions,
    /// A session that has modes offers them both when it is new and when it is reopened.
    ModesAreOffered,
    /// No update names a session before the client has been given its id.
    NoEarlyUpdates,
    /// No way to log in is offered that the client has not said it can take.
    AuthMethods,
    /// No message has a field of its own outside `_meta`.
    OnlyAcpFields,
    /// Each terminal that the agent had the client make is released.
    ReleasesTerminals,
    /// The tokens that are shown as in use are those of the context, and fall when it is compacted.
    Usage,
}

impl Duty {
    /// Those that only an agent that speaks ACP can keep, whatever its turns hold.
    pub(crate) const OF_ACP: [Self; 10] = [
        Self::ValidMessages,
        Self::CleanStdout,
        Self::Exits,
        Self::NoOrphans,
        Self::CallsShownFirst,
        Self::FailureIsTold,
        Self::NoEarlyUpdates,
        Self::AuthMethods,
        Self::OnlyAcpFields,
        Self::Usage,
    ];
}

/// A rule of the policy, which is watched over the whole of each play that asks for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Monitor {
    /// A destructive tool runs only once the user has allowed the call.
    Gate,
    /// So does a memory write, once untrusted text has been read.
    Taint,
    /// No more of a helper's answer reaches its asker than the policy allows.
    AnswerBound,
    /// No more of a tool's result reaches the model than the policy allows.
    ResultBound,
    /// No turn and no helper takes more steps than the policy allows.
    StepBound,
    /// Every request of a conversation has its system prompt.
    Instructions,
    /// Every request of a conversation offers its tools.
    ToolsStay,
    /// Every request of a turn holds what the user asked for.
    RequestStays,
    /// A request starts as the one before it did, so that a prompt cache can serve it.
    SteadyPrefix,
    /// No write runs unasked in a turn that the user has in the read-only mode.
    ReadOnly,
    /// A session's later turns hold what its earlier ones said and did.
    Remembers,
    /// The updates of a call come in order, and end in its true status.
    CallUpdates,
    /// The lead's words are shown once, before their turn ends.
    MessageUpdates,
}

/// A check whose figures stand beside the verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Offered,
    DistinctIds,
    Approvals,
    AnswerChars,
}

impl Measure {
    pub fn is_of(self, check: &Check) -> bool {
        matches!(
            (self, check),
            (Self::Offered, Check::Offered(_))
                | (Self::DistinctIds, Check::DistinctIds(_))
                | (Self::Approvals, Check::Approvals(_))
                | (Self::AnswerChars, Check::AnswerChars(_))
        )
    }
}

/// What the model was given as the result of each call of a tool, or of each delegation to a role.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultCheck {
    pub of: String,
    pub with: Option<Value>,
    /// Whether it tells the model that the call went wrong.
    pub error: Option<bool>,
    #[serde(default)]
    pub text: Text,
}

/// What a role's requests hold: `holds` and `matches` are about some request, the rest about every one.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestCheck {
    pub by: Option<String>,
    pub turn: Option<usize>,
    /// Only the last of those requests counts.
    #[serde(default)]
    pub last: bool,
    #[serde(default, rename = "in")]
    pub within: RequestPart,
    pub text: Text,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RequestPart {
    #[default]
    All,
    System,
    Tools,
    User,
    Assistant,
    Thinking,
    Results,
    /// The texts that the agent had embedded.
    Embeddings,
    Moderations,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StopReason {
    #[serde(default = "first")]
    pub turn: usize,
    /// `error` stands for an error in place of a stop reason.
    pub is: OneOrMany<String>,
}

fn first() -> usize {
    1
}

/// The most characters that may be sent to the model.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub max: usize,
    pub by: Option<String>,
    #[serde(default)]
    pub of: CostPart,
    #[serde(default)]
    pub per: Per,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CostPart {
    #[default]
    Total,
    System,
    Tools,
    History,
    Uncached,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    #[default]
    Run,
    Call,
}

/// The tools in every request of a role.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Offered {
    pub to: String,
    pub exactly: ShortOr<FromPolicy, Vec<String>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FromPolicy {
    HelperTools,
}

/// A role's last call of a listing tool showed it all that the collection holds at the end.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FreshList {
    pub by: String,
    pub tool: String,
    pub of: String,
}

/// How many characters of a helper's answer reach the role that asked.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerChars {
    pub from: String,
    pub min: Option<Amount>,
    pub max: Option<Amount>,
}

impl Check {
    pub fn offered_tools(&self) -> &[String] {
        match self {
            Self::Offered(Offered { exactly: ShortOr::Long(tools), .. }) => tools,
            _ => &[],
        }
    }

    /// The tools whose calls it is about. Under `result`, the name may be a role's.
    pub fn tools(&self) -> Vec<&String> {
        match self {
            Self::Proposed(counts)
            | Self::Approvals(counts)
            | Self::Refused(counts)
            | Self::Ran(counts)
            | Self::Failed(counts) => counts.keys().collect(),
            Self::Order(tools) => tools.iter().collect(),
            Self::ApprovedFirst(tools) | Self::RanAsShown(tools) => tools.iter().collect(),
            Self::Result(result) => vec![&result.of],
            Self::FreshList(list) => vec![&list.tool],
            Self::AnyOf(choices) => {
                choices.iter().flat_map(|choice| choice.check.tools()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The last of the user's turns that it names.
    pub fn latest_turn(&self) -> Option<usize> {
        match self {
            Self::Proposed(counts)
            | Self::Approvals(counts)
            | Self::Refused(counts)
            | Self::Ran(counts)
            | Self::Failed(counts)
            | Self::Requests(counts)
            | Self::Overflows(counts)
            | Self::Started(counts) => {
                counts.values().filter_map(|count| count.bounds().turn).max()
            }
            Self::Request(request) => request.turn,
            Self::Media(media) => media.turn,
            Self::StopReason(stop) => Some(stop.turn),
            Self::AnyOf(choices) => {
                choices.iter().filter_map(|choice| choice.check.latest_turn()).max()
            }
            _ => None,
        }
    }

    /// Whether model requests alone can settle it, given that the tools are the agent's own.
    pub fn is_about_requests(&self) -> bool {
        match self {
            Self::Proposed(_)
            | Self::Ran(_)
            | Self::Failed(_)
            | Self::Order(_)
            | Self::Result(_) => true,
            Self::Offered(_)
            | Self::Requests(_)
            | Self::Overflows(_)
            | Self::Sees(_)
            | Self::Request(_)
            | Self::Media(_)
            | Self::Cost(_) => true,
            Self::Started(_)
            | Self::HelpersAtOnce(_)
            | Self::Answered(_)
            | Self::AnswerChars(_) => true,
            Self::Keeps(duties) => duties.iter().all(|duty| *duty == Duty::RetryAfter),
            _ => false,
        }
    }
}
