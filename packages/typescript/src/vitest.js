// The `model` fixture.

import { dirname } from "node:path";
import { createModel } from "./model.js";
import { currentWorker } from "./worker.js";

/** @type {typeof import("./vitest.js").fixtures} */
export const fixtures = {
  model: async ({ task, onTestFinished }, use) => {
    const worker = currentWorker();
    if (worker.holder) {
      throw new Error(`"${worker.holder.name}" holds the model. Tests that take \`model\` cannot be concurrent.`);
    }
    worker.holder = worker.owner.getStore();
    worker.server.owner = worker.holder?.id;
    const model = createModel(worker.server, dirname(task.file.filepath));
    // An error here is listed after the test's own. One in the teardown would stop other fixtures' teardowns.
    onTestFinished(async () => {
      try {
        if (task.result?.state !== "skip" && !task.result?.pending) await model.verify();
      } finally {
        worker.holder = undefined;
        await worker.server.unload();
      }
    });
    await worker.server.unload();
    await use(model);
  },
};
