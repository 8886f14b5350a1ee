// For vitest's `setupFiles`, which run before a test file and its clients are imported.

import { randomUUID } from "node:crypto";
import { aroundEach } from "vitest";
import { startWorker } from "./worker.js";

const worker = await startWorker();

aroundEach(async (runTest, { task }) => {
  const attempt = { name: task.name, id: randomUUID(), hasEnded: false };
  try {
    await worker.owner.run(attempt, runTest);
  } finally {
    attempt.hasEnded = true;
  }
});
