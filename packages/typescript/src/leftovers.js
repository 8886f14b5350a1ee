// Keeps the work of a test that has ended away from the model.
//
// The server refuses a test's own URL once that test is over, and each child process is given that URL. A client in
// this process often serves many tests, so it has the shared URL. Here work belongs to the test that started it, and
// its requests reach the model only while that test holds the model.

import { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { ClientRequest } from "node:http";
import { TEST_PATH } from "./server.js";

/** @import { Worker } from "./worker.js" */
/** @typedef {{origin: string | URL, headers: string[], addHeader(name: string, value: string): void}} UndiciRequest */

const TOOL = "/_tableread/tool";
const APPROVAL = "/_tableread/approval";
const HEADER = "tableread-test";
const MAX_TITLE = 200;

/**
 * Tells the server whose each request of `fetch` is, so that it can refuse a late one.
 * @param {Worker} worker
 */
export function nameTestInFetches(worker) {
  // A patch, because a request that waits in a pool reaches the channel as the work of whoever takes it out.
  const original = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const name = URL.canParse(url) && nameOfTest(worker, new URL(url).origin);
    if (!name) return original(input, init);
    const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : {}));
    headers.set(HEADER, name);
    return original(input, { ...init, headers });
  };
  // For clients that bring their own copy of undici.
  subscribe("undici:request:create", (message) => {
    const { request } = /** @type {{request: UndiciRequest}} */ (message);
    const name = nameOfTest(worker, String(request.origin));
    if (name && !request.headers.includes(HEADER)) request.addHeader(HEADER, name);
  });
}

/**
 * The header's value, if a test's work is sending a request to the model.
 * @param {Worker} worker
 * @param {string} origin
 */
function nameOfTest(worker, origin) {
  const owner = worker.owner.getStore();
  if (!owner || !isTheModel(worker, origin)) return undefined;
  // A header holds bytes, and no control characters.
  const title = Buffer.from(owner.name.slice(0, MAX_TITLE).replace(/\p{Cc}/gu, " ")).toString("latin1");
  return `${owner.id} ${title}`;
}

/**
 * @param {Worker} worker
 * @param {string} origin
 */
function isTheModel(worker, origin) {
  const { url } = worker.server;
  return [url, url.replace("127.0.0.1", "localhost")].includes(origin.replace(/\/$/, ""));
}

/** @param {Worker} worker */
export async function guardHttp(worker) {
  let hasChannel = false;
  subscribe("http.client.request.created", (message) => {
    hasChannel = true;
    const { request } = /** @type {{request: ClientRequest}} */ (message);
    const error = refusal(worker, request);
    if (error) request.destroy(error);
  });
  // Any request shows whether this Node has the channel.
  await worker.server.variables();
  if (!hasChannel) patchHttp(worker);
}

/**
 * For Node 20, whose channels tell of a request only once it has been written.
 * @param {Worker} worker
 */
function patchHttp(worker) {
  for (const method of ["write", "end"]) {
    const original = Reflect.get(ClientRequest.prototype, method);
    /** @type {(this: ClientRequest, ...args: unknown[]) => unknown} */
    const guarded = function (...args) {
      const error = refusal(worker, this);
      return error ? this.destroy(error) : original.apply(this, args);
    };
    Reflect.set(ClientRequest.prototype, method, guarded);
  }
}

/**
 * Why the work that is running now may not send this request, if it may not.
 * @param {Worker} worker
 * @param {ClientRequest} request
 */
function refusal(worker, request) {
  const owner = worker.owner.getStore();
  if (!owner || owner === worker.holder) return undefined;
  if (!isTheModel(worker, `${request.protocol}//${request.getHeader("host")}`)) return undefined;
  const { path } = request;
  // A test without the model may call a wrapped tool, as long as no script can count that call.
  if (path === TOOL && !owner.hasEnded && !worker.holder) return undefined;
  if (path.startsWith("/_tableread/") && path !== TOOL && path !== APPROVAL) return undefined;
  return new Error(
    `tableread refused a request from "${owner.name}", which has ended or does not take the \`model\` ` +
      "fixture. Work that serves several tests must start in beforeAll.",
  );
}

/**
 * `spawn`, `exec` and `fork` all end in this method, however they were imported. It is patched because no channel can
 * replace a child's environment.
 * @param {Worker} worker
 */
export function giveChildrenTheirTestsUrl(worker) {
  const original = Reflect.get(ChildProcess.prototype, "spawn");
  /** @type {(this: ChildProcess, options: {envPairs?: string[]}) => unknown} */
  const spawnOwned = function (options) {
    const owner = worker.owner.getStore();
    if (!owner) return original.call(this, options);
    const envPairs = options.envPairs?.map((pair) => variableForChild(worker, owner.id, pair));
    return original.call(this, { ...options, envPairs });
  };
  Reflect.set(ChildProcess.prototype, "spawn", spawnOwned);
}

/**
 * @param {Worker} worker
 * @param {string} test
 * @param {string} pair `NAME=VALUE`
 */
function variableForChild({ key, server }, test, pair) {
  // The key names the test too, for a child that takes the shared URL from a file or an argument.
  if (pair.endsWith(`=${key}`)) return `${pair}.of-${test}`;
  const value = pair.slice(pair.indexOf("=") + 1);
  const hasSharedUrl = `${value}/`.startsWith(`${server.url}/`) && !value.includes(TEST_PATH);
  return hasSharedUrl ? pair.replace(server.url, server.urlOf(test)) : pair;
}
