//! A handoff carries no question, so its helper is known by having other tools than its asker.

use tableread_base::chat::Request;
use tableread_script::manifest::HelperKind;

use super::ledger::Located;
use super::{LEAD, Player};

impl Player {
    pub(super) fn follow_handoffs(&self, request: &Request, located: &mut Located) {
        if self.manifest.helper.kind() != HelperKind::Handoff {
            return;
        }
        let conversations = self.conversations();
        // Whoever takes a new prompt plays the lead.
        let of_this_prompt = self.earlier_conversations.max(self.ledger.roots)..conversations.len();
        located.conversation = LEAD;
        for helper in of_this_prompt {
            let Some(asked_at) = conversations[helper].asked_at else { continue };
            // An agent may take the handoff itself out of the history.
            located.note(asked_at);
            let is_over = conversations[asked_at.conversation].reached > Some(asked_at);
            let is_its = match conversations[helper].reached {
                Some(_) => self.ledger.has_tools_of(helper, request),
                None => !self.ledger.has_tools_of(asked_at.conversation, request),
            };
            if is_its && !is_over {
                located.conversation = helper;
            }
        }
    }

    /// Whether the lead's turn ended with a helper that kept the conversation.
    pub(super) fn has_lead_handed_off(&self) -> bool {
        let (conversations, kind) = (self.conversations(), self.manifest.helper.kind());
        let reached = conversations[LEAD].reached;
        kind == HelperKind::Handoff
            && conversations.iter().any(|helper| {
                helper.finished && helper.asked_at.is_some() && helper.asked_at == reached
            })
    }
}
