// The fixture's methods, used as a project would.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import OpenAI from "openai";
import { fixtures } from "tableread/vitest";
import { test as base, expect, vi } from "vitest";
import { ask, HELLO } from "./client.js";

const test = base.extend(fixtures);
const SAY = "Hello, {{ params.name }}.";

test.for([
  "greeting.yaml",
  new URL("greeting.yaml", import.meta.url),
  `model: {lead: [say: '${SAY}']}`,
  { model: { lead: [{ say: SAY }] } },
])("script form %# takes params", async (script, { model }) => {
  await model.play(script, { name: 'Zoë "🙂"' });
  expect(await ask()).toBe('Hello, Zoë "🙂".');
});

test("a client built at import shows in the trace", async ({ model }) => {
  await model.play(HELLO);
  await ask("Anyone there?");
  expect(await model.trace()).toMatchObject([
    { request: { messages: [{ parts: [{ text: "Anyone there?" }] }] }, reply: { text: "Hello." } },
  ]);
});

test("a client can take the test's own URL", async ({ model }) => {
  await model.play(HELLO);
  const client = new OpenAI({ baseURL: `${model.url}/v1` });
  expect((await client.responses.create({ model: "m", input: "Hi." })).output_text).toBe("Hello.");
  expect(model.env).toMatchObject({ OPENAI_BASE_URL: client.baseURL, TABLEREAD_URL: model.url });
  expect(Object.values(model.env)).not.toContain(null);
});

test("a child gets the test's URL in place of the shared one", async ({ model }) => {
  const shared = process.env.TABLEREAD_URL;
  const env = { BARE: shared, BASE: `${shared}/v1`, OWN: model.url, OTHER_PORT: `${shared}0/v1` };
  const { stdout } = await promisify(execFile)(process.execPath, ["-p", "JSON.stringify(process.env)"], { env });
  expect(JSON.parse(stdout)).toMatchObject({ ...env, BARE: model.url, BASE: `${model.url}/v1` });
  expect(shared).not.toBe(model.url);
  await model.play(HELLO);
  await ask();
});

test("a title may hold what a header cannot:\n🙂 \ud83d\0 ", async ({ model }) => {
  await model.play(HELLO);
  expect(await ask()).toBe("Hello.");
});

test("fetch fails on a reply that breaks off, though connections are not kept alive", async ({ model }) => {
  await model.play({ model: { lead: [{ say: "Hello.", fault: "stream_closed" }, { say: "Hello." }] } });
  await expect(ask()).rejects.toThrow("terminated");
  expect(await ask()).toBe("Hello.");
});

test("only a pass has a transcript or makes way for another script", async ({ model }) => {
  await model.play(HELLO);
  await expect(model.transcript()).rejects.toThrow("got no request");
  await expect(model.play(HELLO)).rejects.toThrow("got no request");
  await ask();
  expect(await model.transcript()).toContain("Hello.");
  await model.play(HELLO);
  expect(await model.trace()).toEqual([]);
  await ask();
});

test("a bad script is explained", async ({ model }) => {
  await expect(model.play("absent.yaml")).rejects.toThrow("absent.yaml");
  await expect(model.play("model: {lead: [sya: Hi]}")).rejects.toThrow("sya");
  await model.play(HELLO);
  await ask();
});

test("fake timers and a mocked fetch do not stop the fixture", async ({ model }) => {
  await model.play(HELLO);
  await ask();
  vi.useFakeTimers();
  vi.stubGlobal("fetch", undefined);
  expect((await model.verdict()).verdict).toBe("pass");
  vi.useRealTimers().unstubAllGlobals();
});
