// Keeps the work of a test that has ended away from the model.
//
// Tests share one URL and often one client, so the server cannot tell whose a request is. Here work belongs to the
// test that started it, and `fetch` lets it reach the model only while that test holds the model. So does
// `node:http`. A child process gets keys that name its test, which the server refuses during any other.

import { ChildProcess } from "node:child_process";
import { ClientRequest } from "node:http";

/** @import { Worker } from "./worker.js" */

const TOOL = "/_tableread/tool";
const APPROVAL = "/_tableread/approval";

/**
 * Why the work that is running now may not send a request to this URL, if it may not.
 * @param {Worker} worker
 * @param {string} url
 */
function refusal(worker, url) {
  const owner = worker.owner.getStore();
  if (!owner || owner === worker.holder || !url.startsWith(`${worker.server.url}/`)) return undefined;
  const path = url.slice(worker.server.url.length);
  // A test without the model may call a wrapped tool, as long as no script can count that call.
  if (path === TOOL && !owner.hasEnded && !worker.holder) return undefined;
  if (path.startsWith("/_tableread/") && path !== TOOL && path !== APPROVAL) return undefined;
  return (
    `tableread refused a request from "${owner.name}", which has ended or does not take the \`model\` ` +
    "fixture. Work that serves several tests must start in beforeAll."
  );
}

/** @param {Worker} worker */
export function guardFetch(worker) {
  const original = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const message = refusal(worker, input instanceof Request ? input.url : String(input));
    if (!message) return original(input, init);
    // A 400, which no SDK tries again.
    return Response.json({ error: { type: "invalid_request_error", message } }, { status: 400 });
  };
}

/** @param {Worker} worker */
export function guardHttp(worker) {
  for (const method of ["write", "end"]) {
    const original = Reflect.get(ClientRequest.prototype, method);
    /** @type {(this: ClientRequest, ...args: unknown[]) => unknown} */
    const guarded = function (...args) {
      const message = refusal(worker, `${this.protocol}//${this.getHeader("host")}${this.path}`);
      return message ? this.destroy(new Error(message)) : original.apply(this, args);
    };
    Reflect.set(ClientRequest.prototype, method, guarded);
  }
}

/**
 * `spawn`, `exec` and `fork` all end in this method, however they were imported.
 * @param {Worker} worker
 */
export function markKeysOfChildren(worker) {
  const original = Reflect.get(ChildProcess.prototype, "spawn");
  /** @type {(this: ChildProcess, options: {envPairs?: string[]}) => unknown} */
  const marked = function (options) {
    const owner = worker.owner.getStore();
    const mark = (/** @type {string} */ pair) =>
      owner && pair.endsWith(`=${worker.key}`) ? `${pair}.of-${owner.id}` : pair;
    return original.call(this, { ...options, envPairs: options.envPairs?.map(mark) });
  };
  Reflect.set(ChildProcess.prototype, "spawn", marked);
}
