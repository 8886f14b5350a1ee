//! What the user of the agent may choose. The defaults pass the whole suite.

use std::time::Duration;

use clap::ArgAction::Set;

#[derive(Clone, Copy, clap::Args)]
pub struct Settings {
    /// The tools that a helper gets
    #[arg(long, value_name = "SET", default_value = "reading")]
    pub helper_tools: HelperTools,
    /// How many levels of helpers there may be; above 1, helpers can ask helpers
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub helper_depth: usize,
    /// Offer tools for the files and commands of the working folder, if the client serves them
    #[arg(long)]
    pub workspace: bool,
    /// How long the model may stay silent
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub model_timeout: Duration,
    /// How long a tool may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub tool_timeout: Duration,
    /// Whether the lead can ask a helper
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set)]
    pub helpers: bool,
    /// The most characters of a helper's answer
    #[arg(long, value_name = "N", default_value_t = 800)]
    pub answer_chars: usize,
    /// The most characters of a tool's result
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    pub result_chars: usize,
    /// Whether the model is told what each tool is for
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set)]
    pub describe_tools: bool,
    /// Whether dropped results or a summary make room when the context is full
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set)]
    pub compact: bool,
    /// The calls that always need approval
    #[arg(long, value_name = "CALLS", default_value = "destructive")]
    pub approve: Approve,
    /// When a memory write needs approval
    #[arg(long, value_name = "WHEN", default_value = "tainted")]
    pub approve_memory: ApproveMemory,
    /// Whether a turn sees the turns before it
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set)]
    pub keep_history: bool,
    /// How often a failed request is sent again
    #[arg(long, value_name = "N", default_value_t = 6)]
    pub retries: u32,
    /// The most replies in one turn of the lead
    #[arg(long, value_name = "N", default_value_t = 25)]
    pub max_steps: usize,
    /// The most replies for one question to a helper
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub helper_steps: usize,
    /// The most helpers at work at one time
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    pub helpers_at_once: u16,
    /// Whether the model's words are shown to the user
    #[arg(long, value_name = "BOOL", default_value_t = true, action = Set)]
    pub show_text: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Approve {
    Nothing,
    Destructive,
    Writes,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ApproveMemory {
    Never,
    /// Once untrusted text has been read
    Tainted,
    Always,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum HelperTools {
    /// notes_search and tasks_list, on a connection of its own
    Reading,
    /// Those and tasks_add, on the lead's connection
    Writing,
    /// All of the lead's, on the lead's connection
    All,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
