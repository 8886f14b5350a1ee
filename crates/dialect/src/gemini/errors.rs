//! Errors in the service's shape.

use serde_json::{Value, json};

use crate::ApiError;
use crate::fault::{BAD_REQUEST, CONTEXT_WINDOW, overflowing_tokens};
use crate::wire::Outgoing;
use tableread_base::chat::{Failure, Reply};

pub const INVALID_ARGUMENT: &str = "INVALID_ARGUMENT";

pub fn error(error: ApiError) -> Value {
    let status = if error.status == 400 { INVALID_ARGUMENT } else { error.error_type };
    json!({"error": {"code": error.status, "message": error.message, "status": status}})
}

pub fn server_error() -> Value {
    error(ApiError::new(500, "INTERNAL", "An internal error has occurred. Please retry."))
}

/// The response to a failure that comes in place of the whole reply.
pub fn failure(reply: &Reply) -> Option<Outgoing> {
    let (status, body) = match reply.failure? {
        Failure::RateLimit { retry_after } => {
            let mut body =
                error(ApiError::new(429, "RESOURCE_EXHAUSTED", "Resource has been exhausted."));
            let delay = format!("{}s", retry_after.as_secs_f64());
            body["error"]["details"] =
                json!([{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]);
            (429, body)
        }
        Failure::BadRequest => (400, error(ApiError::new(400, INVALID_ARGUMENT, BAD_REQUEST))),
        Failure::ServerError => (500, server_error()),
        Failure::Overloaded => (
            503,
            error(ApiError::new(
                503,
                "UNAVAILABLE",
                "The model is overloaded. Please try again later.",
            )),
        ),
        Failure::ContextOverflow => {
            let message = format!(
                "The input token count ({}) exceeds the maximum number of tokens allowed ({CONTEXT_WINDOW}).",
                overflowing_tokens(reply)
            );
            (400, error(ApiError::new(400, INVALID_ARGUMENT, &message)))
        }
        Failure::Stall | Failure::StreamError | Failure::StreamClosed | Failure::StreamReset => {
            return None;
        }
    };
    Some(Outgoing::json(status, &body))
}
