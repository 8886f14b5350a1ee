// The server of one vitest worker, and whose turn it is.
//
// Tests share one URL and often one client, so the server cannot tell whose a request is. Here work belongs to the
// test that started it, and `fetch` lets it reach the model only while that test holds the model.

import { AsyncLocalStorage } from "node:async_hooks";
import { Server } from "./server.js";

/**
 * @typedef {{name: string}} Attempt One try of a test.
 * @typedef {{server: Server, owner: AsyncLocalStorage<Attempt>, holder?: Attempt}} Worker
 */

// Not a module variable: without isolation, modules may be loaded again while clients keep the first URL.
const shared = /** @type {{__tableread__?: Worker}} */ (globalThis);

export async function startWorker() {
  if (!shared.__tableread__) {
    shared.__tableread__ = { server: await Server.start(), owner: new AsyncLocalStorage() };
    guardFetch(shared.__tableread__);
  }
  await pointClientsAt(shared.__tableread__.server);
  return shared.__tableread__;
}

export function currentWorker() {
  if (shared.__tableread__) return shared.__tableread__;
  throw new Error('The `model` fixture needs `setupFiles: ["tableread/setup"]` under `test` in the vitest config.');
}

/** @param {Server} server */
async function pointClientsAt(server) {
  /** @type {{variables: Record<string, string | null>}} */
  const { variables } = await server.control("environment");
  for (const [name, value] of Object.entries(variables)) {
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
}

/** @param {Worker} worker */
function guardFetch(worker) {
  const original = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const owner = worker.owner.getStore();
    if (!owner || owner === worker.holder || !url.startsWith(`${worker.server.url}/`)) return original(input, init);
    const message =
      `tableread refused a model request from "${owner.name}", which has ended or does not take the \`model\` ` +
      "fixture. Work that serves several tests must start in beforeAll.";
    // A 400, which no SDK tries again.
    return Response.json({ error: { type: "invalid_request_error", message } }, { status: 400 });
  };
}
