// The `model` fixture.

import { dirname } from "node:path";
import { createModel } from "./model.js";
import { currentWorker } from "./worker.js";

/** @import { Model } from "./vitest.js" */
/** @import { Worker } from "./worker.js" */

/** @type {typeof import("./vitest.js").fixtures} */
export const fixtures = {
  model: async ({ task, onTestFinished }, use) => {
    const worker = currentWorker();
    if (worker.holder) {
      throw new Error(`"${worker.holder.name}" holds the model. Tests that take \`model\` cannot be concurrent.`);
    }
    const attempt = worker.owner.getStore();
    if (!attempt) throw new Error('The `model` fixture needs "tableread/setup" among the `setupFiles` of this test.');
    worker.holder = attempt;
    /** @type {Model | undefined} */
    let model;
    // An error here is listed after the test's own. One in the teardown would stop other fixtures' teardowns.
    onTestFinished(async () => {
      try {
        if (task.result?.state !== "skip" && !task.result?.pending) await model?.verify();
      } finally {
        await release(worker);
      }
    });
    await worker.server.handOver(attempt.id);
    model = await createModel(worker.server, attempt.id, dirname(task.file.filepath));
    await use(model);
  },
};

/** @param {Worker} worker */
async function release(worker) {
  try {
    await worker.server.handOver(null);
  } finally {
    // Only now, so that the next test's hand-over cannot overtake this one.
    worker.holder = undefined;
  }
}
