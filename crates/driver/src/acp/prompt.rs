//! `session/prompt`.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tableread_script::attachment::Attachment;

use super::{AcpAgent, Asked};

/// What the path of a URI must escape.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Debug, Default)]
pub struct Prompt {
    pub text: String,
    pub links: Vec<PathBuf>,
    pub attachments: Vec<Attachment>,
    /// It uses what ACP and JSON-RPC allow and few clients send.
    pub is_uncommon: bool,
}

impl AcpAgent {
    pub fn prompt(&mut self, session: usize, prompt: &Prompt) {
        let mut params = json!({"sessionId": self.sessions.id(session), "prompt": prompt.blocks()});
        self.prompts += 1;
        let (asked, number) = (Asked::Prompt(self.prompts), self.next_number());
        if prompt.is_uncommon {
            params["_meta"] = meta();
            self.ask_as(format!("prompt-{number}").into(), asked, params);
        } else {
            self.ask_as(number.into(), asked, params);
        }
    }
}

impl Prompt {
    fn blocks(&self) -> Vec<Value> {
        let mut blocks = if self.is_uncommon {
            let lines = self.text.split_inclusive('\n');
            lines.map(|line| json!({"type": "text", "text": line, "_meta": meta()})).collect()
        } else {
            vec![json!({"type": "text", "text": self.text})]
        };
        blocks.extend(self.links.iter().map(|path| link(path)));
        blocks.extend(self.attachments.iter().map(Attachment::block));
        blocks
    }
}

fn link(path: &Path) -> Value {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let uri = format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), IN_PATH));
    json!({"type": "resource_link", "name": name, "uri": uri})
}

fn meta() -> Value {
    json!({"tableread.example/note": {"values": [1, null, "two"]}})
}
