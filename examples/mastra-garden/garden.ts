// An allotment's planner on Mastra. It asks before it digs up a bed.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline/promises";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { Memory } from "@mastra/memory";
import { wrap } from "tableread/tools";
import { z } from "zod";

/** Asks the gardener about a call. */
export type Confirm = (callId: string, tool: string, args: unknown) => Promise<boolean>;

const beds = new Map<string, { crop: string; isHarvested: boolean }>();
const diary: string[] = [];
const noticeBoard = ["Seed swap on Saturday.", "The water is off until March."];
let bedsEverSown = 0;

function findBed(label: string) {
  const bed = beds.get(label);
  if (!bed) throw new Error(`No bed is labelled ${label}.`);
  return bed;
}

const searchBoard = createTool({
  id: "search-board",
  description: "Search what other gardeners have put on the notice board.",
  inputSchema: z.object({ topic: z.string() }),
  outputSchema: z.object({ notices: z.array(z.string()) }),
  execute: wrap("searchBoard", async ({ topic }) => ({
    notices: noticeBoard.filter((notice) => notice.toLowerCase().includes(topic.toLowerCase())),
  })),
});

const listBeds = createTool({
  id: "list-beds",
  description: "List the beds by label.",
  inputSchema: z.object({}),
  execute: wrap("listBeds", async () => Object.fromEntries(beds)),
});

const sow = createTool({
  id: "sow",
  description: "Sow a crop in a new bed.",
  inputSchema: z.object({ crop: z.string() }),
  execute: wrap("sow", async ({ crop }) => {
    const label = `B${++bedsEverSown}`;
    beds.set(label, { crop, isHarvested: false });
    return `Sown in ${label}.`;
  }),
});

const harvest = createTool({
  id: "harvest",
  description: "Mark a bed as harvested.",
  inputSchema: z.object({ label: z.string() }),
  execute: wrap("harvest", async ({ label }) => {
    findBed(label).isHarvested = true;
    return "Harvested.";
  }),
});

const digUp = createTool({
  id: "dig-up",
  description: "Dig up a bed. Its crop is lost.",
  inputSchema: z.object({ label: z.string() }),
  requireApproval: true,
  execute: wrap("digUp", async ({ label }) => {
    const { crop } = findBed(label);
    beds.delete(label);
    return `Dug up the ${crop}.`;
  }),
});

const writeDiary = createTool({
  id: "write-diary",
  description: "Add an entry to the garden diary.",
  inputSchema: z.object({ entry: z.string() }),
  execute: wrap("writeDiary", async ({ entry }) => `That is entry ${diary.push(entry)}.`),
});

const readDiary = createTool({
  id: "read-diary",
  description: "Read the garden diary.",
  inputSchema: z.object({}),
  execute: wrap("readDiary", async () => diary),
});

const planner = new Agent({
  id: "planner",
  name: "Planner",
  instructions: "You plan the gardener's allotment.",
  model: "openai/gpt-5.5",
  tools: { searchBoard, listBeds, sow, harvest, digUp, writeDiary, readDiary },
  memory: new Memory({ options: { lastMessages: 40 } }),
  defaultOptions: { maxSteps: 20 },
});
const mastra = new Mastra({ agents: { planner }, storage: new InMemoryStore() });

/** Starts a conversation, and gives the function that takes one turn of it. */
export function startChat(confirm: Confirm) {
  const agent = mastra.getAgent("planner");
  const memory = { thread: randomUUID(), resource: "gardener" };

  return async (text: string, abortSignal?: AbortSignal): Promise<string> => {
    let output = await agent.generate(text, { memory, abortSignal });
    while (output.finishReason === "suspended") {
      const { toolCallId, toolName, args } = output.suspendPayload;
      const call = { runId: output.runId ?? "", toolCallId, memory, abortSignal };
      const isAllowed = await confirm(toolCallId, toolName, args);
      output = await (isAllowed ? agent.approveToolCallGenerate(call) : agent.declineToolCallGenerate(call));
    }
    return output.text;
  };
}

if (import.meta.main) {
  const terminal = createInterface(process.stdin, process.stdout);
  const reply = startChat(async (_callId, tool, args) => {
    return (await terminal.question(`Allow ${tool} ${JSON.stringify(args)}? [y/N] `)) === "y";
  });
  for (;;) console.log(await reply(await terminal.question("> ")));
}
