// Puts the planner behind ACP, for `tableread run`.

import { Console } from "node:console";
import { serve } from "tableread/acp";
import { startChat } from "./garden.ts";

// Mastra logs to stdout, which is the protocol's.
Object.assign(console, new Console(process.stderr));
await serve({ name: "garden", version: "0" }, async ({ approve }) => ({
  turn: startChat(approve),
  close: async () => {},
}));
