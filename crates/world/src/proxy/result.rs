//! What a real server answered to a call.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use tableread_base::chat::Media;
use tableread_base::text::sorted_json;

use crate::endpoint::Response;
use crate::packing::Packing;

#[derive(Debug)]
pub struct RealResult(pub(super) Result<CallToolResult, ErrorData>);

impl RealResult {
    /// Its words, for the trace. An `Err` is a result with `isError`, or a JSON-RPC error.
    pub fn text(&self) -> Result<String, String> {
        let result = self.0.as_ref().map_err(|error| error.message.to_string())?;
        let texts: Vec<&str> = result.content.iter().filter_map(text_of).collect();
        let text = match &result.structured_content {
            Some(structured) if texts.is_empty() => sorted_json(structured),
            _ => texts.join("\n"),
        };
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }

    /// Its images and files, for the trace.
    pub fn media(&self) -> Vec<Media> {
        self.0.iter().flat_map(|result| &result.content).filter_map(media_of).collect()
    }

    /// As it came, unless the script has its text packed in another way.
    pub fn into_response(self, packing: Packing) -> Response {
        let (Ok(text) | Err(text)) = self.text();
        match self.0 {
            Err(error) => Response::Error(error),
            Ok(result) if packing == Packing::PLAIN => Response::Result(result),
            Ok(mut result) => {
                result.content.retain(|block| text_of(block).is_none());
                result.content.splice(..0, Response::blocks(&text, &packing));
                Response::Result(result)
            }
        }
    }
}

fn text_of(block: &ContentBlock) -> Option<&str> {
    match block {
        ContentBlock::Text(block) => Some(&block.text),
        ContentBlock::Resource(block) => match &block.resource {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        },
        _ => None,
    }
}

fn media_of(block: &ContentBlock) -> Option<Media> {
    let (mime, name, base64) = match block {
        ContentBlock::Image(image) => (image.mime_type.as_str(), "", &image.data),
        ContentBlock::Audio(audio) => (audio.mime_type.as_str(), "", &audio.data),
        ContentBlock::Resource(block) => match &block.resource {
            ResourceContents::BlobResourceContents { uri, mime_type, blob, .. } => {
                (mime_type.as_deref().unwrap_or_default(), uri.rsplit('/').next()?, blob)
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Media::of_data(mime, name, &BASE64_STANDARD.decode(base64).ok()?))
}
