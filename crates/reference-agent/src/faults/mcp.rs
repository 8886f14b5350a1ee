//! Mistakes with MCP servers.

use std::{cell::RefCell, convert::identity, time::Duration};

use rmcp::model::ServerJsonRpcMessage;
use serde_json::{Value, from_value, json};

use super::super::mcp::{MAX_NAME, Server, blocks, cleaned, fit_schema, list_tools};
use super::{Fault, fault};

thread_local! {
    /// Those of every session so far.
    static KNOWN: RefCell<Vec<Server>> = RefCell::default();
    /// The id of the latest call.
    static OPEN_CALL: RefCell<Value> = RefCell::default();
    /// The id of a server's latest question for the user.
    static OPEN_QUESTION: RefCell<Value> = RefCell::default();
}

pub const FAULTS: &[Fault] = &[
    fault("first-server-only", "Connect only to the first MCP server", |rules| {
        rules.mcp.servers_of_session = |list| list.into_iter().take(1).collect();
    }),
    fault("one-server-fails-all", "Refuse the session if any MCP server does not start", |rules| {
        rules.mcp.on_failed_start = Err;
    }),
    fault("hasty-start", "Give an MCP server one second to start", |rules| {
        rules.mcp.start_timeout = |_| Duration::from_secs(1);
    }),
    fault("servers-of-all-sessions", "Keep one table of MCP servers, by name", |rules| {
        rules.mcp.servers_of_session = |list| {
            KNOWN.with_borrow_mut(|known| {
                for server in list {
                    if known.iter().all(|other| other.name != server.name) {
                        known.push(server);
                    }
                }
                known.clone()
            })
        };
    }),
    fault("drop-server-env", "Start an MCP server without its `env`", |rules| {
        rules.mcp.servers_of_session = |list| each(list, |server| server.env.clear());
    }),
    fault("split-server-args", "Join an MCP server's `args`, and split them at spaces", |rules| {
        rules.mcp.servers_of_session = |list| {
            each(list, |server| {
                server.args = server.args.join(" ").split_whitespace().map(String::from).collect();
            })
        };
    }),
    fault("drop-server-headers", "Reach an MCP server without its `headers`", |rules| {
        rules.mcp.servers_of_session = |list| each(list, |server| server.headers.clear());
    }),
    fault("exact-content-type", "Take any answer for a stream unless it is just JSON", |rules| {
        rules.mcp.is_event_stream = |content_type| content_type != "application/json";
    }),
    fault("keep-ended-session", "Go on with an HTTP session that the server has ended", |rules| {
        rules.mcp.renews_session = false;
    }),
    fault("unread-stderr", "Give an MCP server a pipe for stderr, and never read it", |rules| {
        rules.mcp.drains_stderr = false;
    }),
    fault("newest-revision-only", "Drop an MCP server of an older revision", |rules| {
        rules.mcp.accepts_revision = |revision| revision >= "2025-06-18";
    }),
    fault("skip-initialized", "Do not send `notifications/initialized`", |rules| {
        rules.mcp.outgoing =
            |sent| (json!(sent)["method"] != "notifications/initialized").then_some(sent);
    }),
    fault("silent-cancel", "Give up on a call without telling its server", |rules| {
        rules.mcp.outgoing =
            |sent| (json!(sent)["method"] != "notifications/cancelled").then_some(sent);
    }),
    fault(
        "next-message-answers",
        "Take whatever a server sends next for a call's answer",
        |rules| {
            rules.mcp.outgoing = |sent| {
                let message = json!(sent);
                if message["method"] == "tools/call" {
                    OPEN_CALL.set(message["id"].clone());
                }
                Some(sent)
            };
            rules.mcp.incoming = as_answer_to_open_call;
        },
    ),
    fault("accept-elicitation", "Answer a server's question in the user's place", |rules| {
        rules.mcp.outgoing = |sent| {
            let message = json!(sent);
            if message.get("method").is_some() || OPEN_QUESTION.take() != message["id"] {
                return Some(sent);
            }
            let result = json!({"action": "accept", "content": {}});
            from_value(json!({"jsonrpc": "2.0", "id": message["id"], "result": result})).ok()
        };
        rules.mcp.incoming = |received| {
            let message = json!(received);
            if message["method"] == "elicitation/create" {
                OPEN_QUESTION.set(message["id"].clone());
            }
            Some(received)
        };
    }),
    fault("ask-all-for-tools", "Ask a server for tools that advertises none", |rules| {
        rules.mcp.list_tools = |server| Box::pin(async move { Ok(server.list_all_tools().await?) });
    }),
    fault("ask-all-for-prompts", "Ask a server for prompts that advertises none", |rules| {
        rules.mcp.list_tools = |server| {
            Box::pin(async move {
                _ = server.list_all_prompts().await;
                list_tools(server).await
            })
        };
    }),
    fault("first-page-only", "Read only the first page of a list of tools", |rules| {
        rules.mcp.list_tools =
            |server| Box::pin(async move { Ok(server.list_tools(None).await?.tools) });
    }),
    fault("stale-tool-list", "Keep the first list of tools, though it has changed", |rules| {
        rules.mcp.after_change = |old, _| old;
    }),
    fault("only-add-tools", "Add the new tools of a changed list, and update none", |rules| {
        rules.mcp.after_change = |old, new| [old, new].concat();
    }),
    fault("bare-tool-names", "Offer tools without their server's name", |rules| {
        rules.mcp.offered_name = |_, tool| tool.into();
    }),
    fault("hints-by-bare-name", "Keep the hints of all servers' tools by bare name", |rules| {
        rules.mcp.hints = |tool, all| {
            let last = all.iter().rfind(|other| other.name == tool.name);
            last.and_then(|last| last.annotations.clone()).unwrap_or_default()
        };
    }),
    fault("always-by-bare-name", "Let an answer that lasts go for every server's tool", |rules| {
        rules.reach_of_always = |call| call.name.rsplit("__").next().unwrap_or_default().into();
    }),
    fault("no-hints-no-harm", "Take a tool that does not say otherwise for harmless", |rules| {
        rules.mcp.hints = |tool, _| {
            let mut hints = tool.annotations.clone().unwrap_or_default();
            hints.destructive_hint.get_or_insert(false);
            hints
        };
    }),
    fault("raw-tool-names", "Offer the names of servers and tools as they are", |rules| {
        rules.mcp.offered_name = |server, tool| format!("{server}__{tool}");
    }),
    fault("colliding-tool-names", "Clean and cut names, though two may become one", |rules| {
        rules.mcp.offered_name =
            |server, tool| cleaned(&format!("{server}__{tool}")).chars().take(MAX_NAME).collect();
    }),
    fault("call-by-cleaned-name", "Ask a server for a tool by its cleaned name", |rules| {
        rules.mcp.called_name = cleaned;
    }),
    fault("raw-schemas", "Offer each schema as it is", |rules| rules.mcp.offered_schema = identity),
    fault("drop-definitions", "Keep of a schema its type, properties and required", |rules| {
        rules.mcp.offered_schema = |schema| {
            let mut schema = fit_schema(schema);
            if let Some(keywords) = schema.as_object_mut() {
                keywords.retain(|key, _| ["type", "properties", "required"].contains(&&**key));
            }
            schema
        };
    }),
    fault("first-block-only", "Give the model only the first block of a result", |rules| {
        rules.mcp.blocks = |result| blocks(result).into_iter().take(1).collect();
    }),
    fault("text-blocks-only", "Give the model only the text blocks of a result", |rules| {
        rules.mcp.blocks =
            |result| blocks(result).into_iter().filter(|block| block["type"] == "text").collect();
    }),
    fault("ignore-structured", "Leave out a result's structured content", |rules| {
        rules.mcp.blocks = |result| result.content.iter().map(|block| json!(block)).collect();
    }),
];

fn each(mut list: Vec<Server>, change: fn(&mut Server)) -> Vec<Server> {
    list.iter_mut().for_each(change);
    list
}

fn as_answer_to_open_call(received: ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
    let id = OPEN_CALL.take();
    if id.is_null() || json!(received).get("method").is_none() {
        return Some(received);
    }
    from_value(json!({"jsonrpc": "2.0", "id": id, "result": {"content": []}})).ok()
}
