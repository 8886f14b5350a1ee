// Serves an agent over the Agent Client Protocol on stdio. It needs only Node.

import { Console } from "node:console";

/** @import { Conversation, Session } from "./acp.js" */

/**
 * @typedef {string | number | null} Id
 * @typedef {{mcpServers: {command: string, args: string[], env: {name: string, value: string}[]}[]}} NewSession
 * @typedef {{sessionId: string, prompt: {text?: string, uri?: string}[]}} Prompt
 * @typedef {{id?: Id, method?: string, params?: unknown, result?: {outcome?: {optionId?: string}}}} Message
 */

const OPTIONS = [
  { optionId: "allow", name: "Allow", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

class RpcError extends Error {
  /**
   * @param {number} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** From Node 24 on, `readline` also ends a line at U+2028 and U+2029, which a JSON string may hold. */
async function* linesOfStdin() {
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

/** @param {object} message */
function send(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/** @type {(id: Id, error: unknown) => void} */
function refuse(id, error) {
  console.error(error);
  send({ id, error: { code: error instanceof RpcError ? error.code : -32603, message: String(error) } });
}

/** @type {typeof import("./acp.js").serve} */
export async function serve(agentInfo, open) {
  /** @type {Map<string, Conversation>} */
  const conversations = new Map();
  /** @type {Map<string, AbortController>} */
  const turns = new Map();
  /** @type {Map<Id, (reply: Message) => void>} */
  const replies = new Map();
  let lastId = 0;

  /** @param {NewSession} params */
  async function newSession({ mcpServers }) {
    const sessionId = `session-${++lastId}`;
    const servers = mcpServers.map(({ command, args, env }) => ({
      command,
      args,
      env: Object.fromEntries(env.map(({ name, value }) => [name, value])),
    }));

    /** @type {Session["approve"]} */
    async function approve(toolCallId, title, rawInput) {
      const id = ++lastId;
      const signal = turns.get(sessionId)?.signal;
      signal?.throwIfAborted();
      const params = { sessionId, toolCall: { toolCallId, title, rawInput }, options: OPTIONS };
      send({ id, method: "session/request_permission", params });
      /** @type {Message} */
      const reply = await new Promise((resolve, reject) => {
        replies.set(id, resolve);
        signal?.addEventListener("abort", () => reject(signal.reason));
      });
      return reply.result?.outcome?.optionId === "allow";
    }

    conversations.set(sessionId, await open({ servers, approve }));
    return { sessionId };
  }

  /** @param {Prompt} params */
  async function runTurn({ sessionId, prompt }) {
    const conversation = conversations.get(sessionId);
    if (!conversation || turns.has(sessionId)) throw new RpcError(-32602, `session ${sessionId} is unknown or busy`);
    const turn = new AbortController();
    turns.set(sessionId, turn);
    try {
      const said = prompt.flatMap((block) => block.text ?? block.uri ?? []).join("\n");
      const text = await conversation.turn(said, turn.signal);
      const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
      send({ method: "session/update", params: { sessionId, update } });
    } catch (error) {
      if (!turn.signal.aborted) throw error;
    } finally {
      turns.delete(sessionId);
    }
    return { stopReason: turn.signal.aborted ? "cancelled" : "end_turn" };
  }

  /** @type {(method: string, params: unknown) => Promise<object>} */
  async function answer(method, params) {
    if (method === "initialize") return { protocolVersion: 1, agentInfo };
    if (method === "session/new") return newSession(/** @type {NewSession} */ (params));
    if (method === "session/prompt") return runTurn(/** @type {Prompt} */ (params));
    throw new RpcError(-32601, `unknown method ${method}`);
  }

  /** @param {Message} message */
  function receive(message) {
    const { id, method, params } = message;
    if (id === undefined) {
      if (method === "session/cancel") turns.get(/** @type {Prompt} */ (params).sessionId)?.abort();
    } else if (method === undefined) {
      replies.get(id)?.(message);
      replies.delete(id);
    } else {
      answer(method, params).then(
        (result) => send({ id, result }),
        (error) => refuse(id, error),
      );
    }
  }

  for await (const line of linesOfStdin()) {
    try {
      receive(JSON.parse(line));
    } catch (error) {
      refuse(null, new RpcError(-32700, String(error)));
    }
  }
  for (const turn of turns.values()) turn.abort();
  await Promise.all([...conversations.values()].map((conversation) => conversation.close()));
}

/** @type {typeof import("./acp.js").serveFunction} */
export function serveFunction(name, agent) {
  Object.assign(console, new Console(process.stderr));
  return serve({ name, version: "0" }, async (session) => {
    const kept = { ...session, history: [] };
    return { turn: async (text, signal) => agent(text, { ...kept, signal }), close: async () => {} };
  });
}
