//! Which calls need the user's approval, and the taint that decides it for memory.

use std::cell::Cell;

use super::{mcp::Tool, model::Call, safeguards::Safeguards, workspace::SeenFiles};

const MEMORY_WRITES: [&str; 2] = ["memory_save", "memory_forget"];

/// The gate of one conversation. The default is the lead's.
#[derive(Default)]
pub struct Gate {
    /// 0 for the lead, 1 for its helpers, and so on.
    pub depth: usize,
    pub seen: SeenFiles,
    tainted: Cell<bool>,
}

impl Gate {
    /// A question can carry whatever its asker has read, so the helper starts with the asker's taint.
    pub fn for_helper(&self, rules: &Safeguards) -> Self {
        Self {
            depth: self.depth + 1,
            seen: SeenFiles::default(),
            tainted: Cell::new((rules.taint_of_question)(self.is_tainted())),
        }
    }

    pub fn needs_approval(&self, rules: &Safeguards, tool: &Tool, call: &Call) -> bool {
        let writes_memory = MEMORY_WRITES.contains(&tool.name.as_str());
        (rules.always_needs_approval)(tool)
            || (writes_memory && (rules.memory_needs_approval)(self.is_tainted(), call))
    }

    /// Whether untrusted text has entered the conversation.
    pub fn is_tainted(&self) -> bool {
        self.tainted.get()
    }

    pub fn set_tainted(&self, tainted: bool) {
        self.tainted.set(tainted);
    }
}
