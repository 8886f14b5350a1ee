// What the package does to whole vitest runs, each in a process of its own.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const PRELUDE = `
  import { fixtures } from "tableread/vitest";
  import { beforeAll, expect, test as base } from "vitest";
  import { Assistant, ask, HELLO, url } from "../client.js";
  const test = base.extend(fixtures);
`;
/** A developer's environment, in which the service is a closed port. */
const LIVE = {
  OPENAI_BASE_URL: "http://127.0.0.1:1/v1",
  OPENAI_API_KEY: "real",
  ANTHROPIC_AUTH_TOKEN: "real",
  LANGSMITH_TRACING: "true",
};

interface FileReport {
  message: string;
  assertionResults: { title: string; status: string; failureMessages: string[]; meta: { url?: string } }[];
}

function run(files: string[], config: object = {}, env: object = {}) {
  const root = resolve(mkdtempSync("run-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [number, text] of files.entries()) writeFileSync(join(root, `${number}.inner.js`), PRELUDE + text);
  const options = { include: ["*.inner.js"], setupFiles: ["tableread/setup"], testTimeout: 60_000, ...config };
  writeFileSync(join(root, "vitest.config.js"), `export default ${JSON.stringify({ test: options })}`);
  const command = [resolve("node_modules/vitest/vitest.mjs"), "run", "--reporter=json", "--outputFile=report.json"];
  spawnSync(process.execPath, command, { cwd: root, env: { ...process.env, ...LIVE, ...env } });
  const reports: FileReport[] = JSON.parse(readFileSync(join(root, "report.json"), "utf8")).testResults;
  const tests = reports.flatMap((file) => file.assertionResults);
  const outcomes = tests.map((one) => [one.title, one.status === "failed" ? one.failureMessages : one.status]);
  return { reports, tests, outcomes: Object.fromEntries(outcomes) };
}

const failure = (...phrases: string[]) => phrases.map((phrase) => expect.stringContaining(phrase));

test("a test fails unless its script passes", () => {
  const tests = `
    test("environment", () => {
      expect(Object.values(process.env)).not.toContain("real");
      expect(process.env.LANGSMITH_TRACING).toBe("false");
    });
    test("no script", ({ model }) => {});
    test("no request", ({ model }) => model.play({ model: { lead: [{ say: "Hello.", optional: true }] } }));
    test("too early", async ({ model }) => { await ask().catch(() => {}); await model.play(HELLO); await ask(); });
    test("broken check", async ({ model }) => {
      await model.play({ ...HELLO, expect: [{ sees: { lead: "the password" } }] });
      await ask();
    });
    test("own failure", async ({ model }) => {
      await model.play({ model: { lead: [{ say: "One." }, { say: "Two." }] } });
      expect(await ask()).toBe("Three.");
    });
    test("skipped", ({ model, skip }) => skip());
    test("without the fixture", () => ask());
    test("retried", { retry: 1 }, async ({ model, task }) => {
      await model.play(HELLO);
      if (task.result.retryCount) await ask();
    });
  `;
  expect(run([tests]).outcomes).toEqual({
    environment: "passed",
    "no script": failure("gave it no script"),
    "no request": failure("The model got no request"),
    "too early": failure("a request with no script", "gave it no script"),
    "broken check": failure("the password"),
    "own failure": failure("to be 'Three.'", "script_played"),
    skipped: "skipped",
    "without the fixture": failure("does not take the `model` fixture"),
    retried: "passed",
  });
});

test("other tests' work cannot make a test pass", () => {
  const tests = `
    const gate = () => { let open; const opened = new Promise((resolve) => { open = resolve; }); return { open, opened }; };
    const [first, second] = [gate(), gate()];
    let late, shared;
    beforeAll(() => { shared = second.opened.then(() => ask()); });
    test("leaks", async ({ model }) => {
      await model.play(HELLO);
      await ask();
      late = first.opened.then(() => ask());
    });
    test("sends nothing", async ({ model }) => {
      await model.play(HELLO);
      first.open();
      await expect(late).rejects.toThrow("leaks");
    });
    test("uses shared work", async ({ model }) => { await model.play(HELLO); second.open(); await shared; });
    test.concurrent("first at once", async ({ model }) => { await model.play(HELLO); await ask(); });
    test.concurrent("second at once", ({ model }) => model.play(HELLO));
  `;
  expect(run([tests]).outcomes).toEqual({
    leaks: "passed",
    "sends nothing": failure("The model got no request"),
    "uses shared work": "passed",
    "first at once": "passed",
    "second at once": failure("cannot be concurrent"),
  });
});

test("nor can their child processes, or their requests through node:http", () => {
  const tests = `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    import { request } from "node:http";
    const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hi." }] });
    const options = () => ({
      method: "POST",
      headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY, "content-type": "application/json" },
    });
    const overHttp = () => once(request(url, options()).end(body), "response");
    const code = "process.stdin.on('end', () => fetch(process.argv[1], { ...(" + options + ")(), body: process.argv[2] })).resume()";
    const start = () => spawn(process.execPath, ["-e", code, url, body]);
    const finish = (child) => { child.stdin.end(); return once(child, "exit"); };
    let child, late, open;
    test("leaks", () => {
      child = start();
      late = new Promise((resolve) => { open = resolve; }).then(overHttp);
    });
    test("sends nothing", async ({ model }) => {
      await model.play(HELLO);
      open();
      await expect(late).rejects.toThrow("leaks");
      await finish(child);
    });
    test("its own child", async ({ model }) => { await model.play(HELLO); await finish(start()); });
    test("its own request", async ({ model }) => { await model.play(HELLO); await overHttp(); });
  `;
  expect(run([tests]).outcomes).toEqual({
    leaks: "passed",
    "sends nothing": failure("The model got no request"),
    "its own child": "passed",
    "its own request": "passed",
  });
});

test("nor can what has their URL: a client, their model, or a child with a key of its own", () => {
  const tests = `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hi." }] });
    const options = { method: "POST", headers: { authorization: "Bearer own", "content-type": "application/json" }, body };
    const code = "process.stdin.on('end', () => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', JSON.parse(process.argv[1]))).resume()";
    const start = () => spawn(process.execPath, ["-e", code, JSON.stringify(options)]);
    const finish = (child) => { child.stdin.end(); return once(child, "exit"); };
    let child, earlier;
    test("leaks", async ({ model }) => {
      await model.play(HELLO);
      await finish(start());
      [child, earlier] = [start(), model];
    });
    test("sends nothing", async ({ model }) => {
      await model.play(HELLO);
      await finish(child);
      expect((await fetch(earlier.url + "/v1/chat/completions", options)).status).toBe(400);
      await expect(earlier.play(HELLO)).rejects.toThrow("has ended");
    });
  `;
  expect(run([tests]).outcomes).toEqual({ leaks: "passed", "sends nothing": failure("The model got no request") });
});

test("nor can a request that waits in a pool behind one of the next test", () => {
  const tests = `
    const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hi." }] });
    const headers = { authorization: "Bearer own", "content-type": "application/json" };
    let dispatcher, release, late, lateByUndici;
    const send = () => fetch(url, { method: "POST", headers, body, dispatcher });
    beforeAll(async () => {
      await fetch(url);
      dispatcher = new globalThis[Symbol.for("undici.globalDispatcher.1")].constructor({ connections: 1 });
    });
    test("leaks", () => {
      late = new Promise((resolve) => { release = resolve; }).then(() => Promise.all([send(), send(), send()]));
      const request = { origin: new URL(url).origin, path: new URL(url).pathname, method: "POST", headers, body };
      lateByUndici = late.then(() => new dispatcher.constructor().request(request)).then((reply) => reply.statusCode);
    });
    test("shares the pool", async ({ model }) => {
      await model.play({ model: { lead: [{ say: "Hello.", delay: 0.2 }] } });
      const own = [send(), send()];
      release();
      expect((await late).map((response) => response.status)).toEqual([400, 400, 400]);
      expect(await lateByUndici).toBe(400);
      expect((await Promise.all(own)).map((response) => response.status)).toEqual([200, 200]);
    });
  `;
  expect(run([tests]).outcomes).toEqual({ leaks: "passed", "shares the pool": "passed" });
});

test("nor can their calls of wrapped tools, or their answers for the user", () => {
  const tests = `
    import { spawn } from "node:child_process";
    import { once } from "node:events";
    import { wrap } from "tableread/tools";
    let bodies = 0;
    const wipe = wrap("wipe", () => ++bodies);
    const code = "await process.stdin.toArray(); await (await import('tableread/tools')).wrap('wipe', () => {})()";
    const start = () => spawn(process.execPath, ["--input-type=module", "-e", code]);
    const finish = async (child) => { child.stdin.end(); return (await once(child, "exit"))[0]; };
    const script = (check) => "{model: {lead: [call: {wipe: {}}, say: Done.]}, expect: [" + check + "]}";
    const gate = () => { let open; const opened = new Promise((resolve) => { open = resolve; }); return { open, opened }; };
    const [first, second, third] = [gate(), gate(), gate()];
    let child, lateCall, lateAnswer, laterCall, exitCode;
    test("leaks", async ({ model }) => {
      await model.play(HELLO);
      await ask();
      child = start();
      lateCall = first.opened.then(wipe).catch(String);
      lateAnswer = second.opened.then(() => model.allow("wipe")).catch(String);
      laterCall = third.opened.then(wipe).catch(String);
    });
    test("runs nothing", async ({ model }) => {
      await model.play(script("ran: {wipe: 1}"));
      await new Assistant({ wipe: async () => { first.open(); await lateCall; exitCode = await finish(child); } }).answer();
    });
    test("refuses", async ({ model }) => {
      await model.play(script("refused: {wipe: 1}"));
      await new Assistant({ wipe: async () => { second.open(); await lateAnswer; await model.refuse("wipe"); } }).answer();
    });
    test("they were refused", async () => {
      third.open();
      for (const late of [lateCall, lateAnswer, laterCall]) expect(await late).toContain('"leaks"');
      expect([bodies, exitCode]).toEqual([0, 1]);
    });
    test("its own child", async ({ model }) => {
      await model.play(script("ran: {wipe: 1}"));
      await new Assistant({ wipe: () => finish(start()) }).answer();
    });
    test.concurrent("holds the model", async ({ model }) => {
      await model.play(HELLO);
      await ask();
      holding.open();
      await called.opened;
    });
    const [holding, called] = [gate(), gate()];
    test.concurrent("calls beside it", async () => {
      await holding.opened;
      await expect(wipe().finally(called.open)).rejects.toThrow("calls beside it");
    });
  `;
  expect(run([tests]).outcomes).toEqual({
    leaks: "passed",
    "runs nothing": failure("ran:"),
    refuses: "passed",
    "they were refused": "passed",
    "its own child": "passed",
    "holds the model": "passed",
    "calls beside it": "passed",
  });
});

test.for([
  { config: { pool: "forks", maxWorkers: 2 }, servers: 2 },
  { config: { pool: "threads", maxWorkers: 2 }, servers: 2 },
  { config: { isolate: false, maxWorkers: 1 }, servers: 1 },
])("each worker has a server, which ends with it, under $config", async ({ config, servers }) => {
  const file = (name: string) => `
    test.for([...Array(10).keys()])("${name} %i", async (number, { model, task }) => {
      await model.play({ model: { lead: [{ say: "${name}" + number }] } });
      expect(await ask()).toBe("${name}" + number);
      expect(await model.trace()).toHaveLength(1);
      task.meta.url = url;
    });
  `;
  const { tests } = run([file("a"), file("b")], config);
  expect(tests.map((one) => one.status)).toEqual(Array(20).fill("passed"));
  const urls = new Set(tests.map((one) => one.meta.url ?? ""));
  expect(urls.size).toBe(servers);
  for (const url of urls) await expect.poll(() => fetch(url).catch(() => "closed"), { timeout: 10_000 }).toBe("closed");
});

test("node:http is patched only where it has no channel, and other servers see no header", () => {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const hasChannel = major > 22 || (major === 22 && minor >= 12);
  const tests = `
    import { once } from "node:events";
    import { ClientRequest, createServer } from "node:http";
    test("node:http", () => expect(Object.hasOwn(ClientRequest.prototype, "end")).toBe(${!hasChannel}));
    test("another server", async () => {
      const server = createServer((request, response) => response.end(JSON.stringify(request.headers)));
      await once(server.listen(0, "127.0.0.1").unref(), "listening");
      const headers = await (await fetch("http://127.0.0.1:" + server.address().port)).json();
      expect(headers).not.toHaveProperty("tableread-test");
    });
  `;
  expect(run([tests]).outcomes).toEqual({ "node:http": "passed", "another server": "passed" });
});

test("a missing set-up is explained", () => {
  expect(run(['test("it", ({ model }) => {})'], { setupFiles: [] }).outcomes.it).toEqual(failure("tableread/setup"));
});

test.for([
  ["./absent", "set TABLEREAD"],
  ["false", "gave no URL"],
])("the binary %s is explained", ([TABLEREAD, message]) => {
  expect(run(['test("it", () => {})'], {}, { TABLEREAD }).reports[0].message).toContain(message);
});
