//! Mistakes in passing on images and files.

use std::mem::take;

use super::super::model::{Attachment, Entry};
use super::{Fault, fault};

pub const FAULTS: &[Fault] = &[
    fault("drop-prompt-attachments", "Leave out the images and files of a prompt", |rules| {
        rules.before_request = |history| {
            for entry in &mut history.0 {
                if let Entry::User(message) = entry {
                    message.attachments.clear();
                }
            }
            Ok(())
        };
    }),
    fault("drop-result-attachments", "Leave out the images and files of a result", |rules| {
        rules.before_request = |history| {
            history.steps_mut().flatten().for_each(|(call, _)| call.attachments.get_mut().clear());
            Ok(())
        };
    }),
    fault("paste-attachments", "Put images and files into the text, as Base64", |rules| {
        rules.before_request = |history| {
            for entry in &mut history.0 {
                if let Entry::User(message) = entry {
                    paste(&mut message.attachments, &mut message.text);
                }
            }
            for (call, Ok(text) | Err(text)) in history.steps_mut().flatten() {
                paste(call.attachments.get_mut(), text);
            }
            Ok(())
        };
    }),
    fault(
        "images-only-once",
        "Keep only the text of a message once the model has answered it",
        |rules| {
            rules.before_request = |history| {
                for entry in history.0.iter_mut().rev().skip(1) {
                    match entry {
                        Entry::User(message) => message.attachments.clear(),
                        Entry::Results(step) => {
                            step.iter_mut().for_each(|(call, _)| call.attachments.get_mut().clear())
                        }
                        Entry::Model(_) => {}
                    }
                }
                Ok(())
            };
        },
    ),
];

fn paste(attachments: &mut Vec<Attachment>, text: &mut String) {
    for attachment in take(attachments) {
        *text += &format!("\n{}", attachment.data_url());
    }
}
