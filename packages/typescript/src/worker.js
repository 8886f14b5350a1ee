// The server of one vitest worker, and whose turn it is.

import { AsyncLocalStorage } from "node:async_hooks";
import { giveChildrenTheirTestsUrl, guardHttp, nameTestInFetches } from "./leftovers.js";
import { Server } from "./server.js";

/**
 * @typedef {{name: string, id: string, hasEnded: boolean}} Attempt One try of a test.
 * @typedef {{server: Server, owner: AsyncLocalStorage<Attempt>, holder?: Attempt, key?: string | null}} Worker
 */

// Not a module variable: without isolation, modules may be loaded again while clients keep the first URL.
const shared = /** @type {{__tableread__?: Worker}} */ (globalThis);

export async function startWorker() {
  if (!shared.__tableread__) {
    shared.__tableread__ = { server: await Server.start(), owner: new AsyncLocalStorage() };
    // This ends keep-alive before any client can have a connection to keep.
    await shared.__tableread__.server.handOver(null);
    nameTestInFetches(shared.__tableread__);
    await guardHttp(shared.__tableread__);
    giveChildrenTheirTestsUrl(shared.__tableread__);
  }
  await pointClientsAt(shared.__tableread__);
  return shared.__tableread__;
}

export function currentWorker() {
  if (shared.__tableread__) return shared.__tableread__;
  throw new Error('The `model` fixture needs `setupFiles: ["tableread/setup"]` under `test` in the vitest config.');
}

/** @param {Worker} worker */
async function pointClientsAt(worker) {
  const variables = await worker.server.variables();
  worker.key = variables.OPENAI_API_KEY;
  for (const [name, value] of Object.entries(variables)) {
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
}
