// For vitest's `setupFiles`, which run before a test file and its clients are imported.

import { randomUUID } from "node:crypto";
import { aroundEach } from "vitest";
import { startWorker } from "./worker.js";

const worker = await startWorker();

aroundEach((runTest, { task }) => worker.owner.run({ name: task.name, id: randomUUID() }, runTest));
