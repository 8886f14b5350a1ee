// The wrapper's side of the exchange, against a server that says what each test tells it to.

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { ToolError, wrap } from "tableread/tools";
import { expect, expectTypeOf, onTestFinished, test, vi } from "vitest";

/** Gives the answers in turn. With none left, it is silent. */
async function standIn(...answers: [status: number, body: object | string][]) {
  const kit = { messages: [] as unknown[], heads: [] as unknown[], hangUps: 0 };
  const server = http.createServer(async (request, response) => {
    kit.heads.push([request.url, request.headers.authorization]);
    kit.messages.push(await json(request));
    const [status, body] = answers.shift() ?? [];
    if (status) response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
    else response.on("close", () => kit.hangUps++);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("TABLEREAD_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("TABLEREAD_KEY", "the-key");
  onTestFinished(() => {
    vi.unstubAllEnvs().unstubAllGlobals();
    server.close().closeAllConnections();
  });
  return Object.assign(kit, { server });
}

function lendThatMustNotRun() {
  const body = vi.fn((..._: unknown[]): unknown => "real");
  onTestFinished(() => expect(body).not.toHaveBeenCalled());
  return wrap("lend", body);
}

test("a played result takes the place of the body", async () => {
  const kit = await standIn([200, { result: "Lent to Zoë." }], [200, { result: null }]);
  const lend = lendThatMustNotRun();
  expect([await lend({ to: "Zoë" }), await lend()]).toEqual(["Lent to Zoë.", null]);
  expect(kit.messages).toEqual([
    { tool: "lend", args: { to: "Zoë" } },
    { tool: "lend", args: {} },
  ]);
  expect(kit.heads[0]).toEqual(["/_tableread/tool", "Bearer the-key"]);
});

test("a played error is thrown", async () => {
  await standIn([200, { error: "It is out." }]);
  await expect(lendThatMustNotRun()()).rejects.toStrictEqual(new ToolError("It is out."));
});

test.for([
  { status: 200, result: "Lent.", text: "Lent." },
  { status: 200, result: { days: 7 }, text: '{"days":7}' },
  { status: 200, result: undefined, text: "" },
  { status: 200, result: 7n, text: "7n" },
  { status: 200, result: "🙂\ud83d", text: "🙂\ufffd" },
  { status: 400, result: "Lent.", text: "Lent." },
])("real result %# is reported and returned", async ({ status, result, text }) => {
  const kit = await standIn([200, { run: 0 }], [status, {}]);
  expect(await wrap("lend", () => result)()).toBe(result);
  expect(kit.messages[1]).toEqual({ run: 0, result: text });
});

test("the real error is reported and thrown", async () => {
  const kit = await standIn([200, { run: 7 }], [200, {}]);
  const error = new RangeError("No such book.");
  await expect(wrap("lend", () => Promise.reject(error))()).rejects.toBe(error);
  expect(kit.messages[1]).toEqual({ run: 7, error: "No such book." });
});

test.for([
  { status: 400, body: { run: 1, error: { message: "Not your turn." } }, message: "Not your turn." },
  { status: 502, body: "Bad gateway", message: "did not take" },
  { status: 200, body: {}, message: "no answer" },
])("the answer $status $body keeps the body from running", async ({ status, body, message }) => {
  await standIn([status, body]);
  await expect(lendThatMustNotRun()()).rejects.toThrow(message);
});

test("so does a kit that is gone", async () => {
  await once((await standIn()).server.close(), "close");
  await expect(lendThatMustNotRun()()).rejects.toThrow("ECONNREFUSED");
});

test("the variable is read at each call, and the body keeps its parameters and `this`", async () => {
  const kit = await standIn([200, { run: 1 }], [200, {}]);
  const desk = {
    name: "Ada",
    lend: wrap("lend", function (this: { name: string }, args: { title: string }, days: number) {
      return `${this.name} lends ${args.title} for ${days} days.`;
    }),
  };
  expectTypeOf(desk.lend).parameters.toEqualTypeOf<[{ title: string }, number]>();
  expectTypeOf(desk.lend).returns.toEqualTypeOf<Promise<string>>();
  expect(await desk.lend({ title: "Emma" }, 7)).toBe("Ada lends Emma for 7 days.");
  vi.stubEnv("TABLEREAD_URL", undefined);
  expect(await desk.lend({ title: "Emma" }, 7)).toBe("Ada lends Emma for 7 days.");
  expect(kit.messages).toHaveLength(2);
});

test("what has no JSON form stays behind, as does the context", async () => {
  const kit = await standIn([200, { result: "" }]);
  const cycle: unknown[] = [];
  cycle.push(cycle);
  await lendThatMustNotRun()({ due: new Date(0), note: null, cycle, big: 1n, log() {} }, { secret: "key" });
  expect(kit.messages).toEqual([{ tool: "lend", args: { due: "1970-01-01T00:00:00.000Z", note: null } }]);
});

test("neither fetch nor the global agent is used, which may have a proxy or a timeout", async () => {
  await standIn([200, { result: "Lent." }]);
  vi.stubGlobal("fetch", undefined);
  const call = lendThatMustNotRun()();
  expect(Object.keys(http.globalAgent.sockets)).toEqual([]);
  expect(await call).toBe("Lent.");
});

test.for<(signal: AbortSignal) => unknown[]>([
  (signal) => [signal],
  (abortSignal) => [{ abortSignal }],
  (signal) => [undefined, { signal }],
])("an abort in place %# ends the wait, and the kit still sees the call", async (context) => {
  const kit = await standIn();
  const turn = new AbortController();
  const call = lendThatMustNotRun()({}, ...context(turn.signal));
  turn.abort("cancelled");
  await expect(call).rejects.toBe("cancelled");
  await expect.poll(() => kit.messages).toEqual([{ tool: "lend", args: {} }]);
});

test("an abort during a stall closes the connection", async () => {
  const kit = await standIn();
  const turn = new AbortController();
  const call = lendThatMustNotRun()({}, turn.signal);
  await expect.poll(() => kit.messages).toHaveLength(1);
  turn.abort("cancelled");
  await expect(call).rejects.toBe("cancelled");
  await expect.poll(() => kit.hangUps).toBe(1);
});

test("a call that starts after an abort is not hidden", async () => {
  await standIn([200, { result: "Lent." }]);
  expect(await lendThatMustNotRun()({}, AbortSignal.abort())).toBe("Lent.");
});

test("a generator is refused at once", () => {
  expect(() => wrap("read", async function* () {})).toThrow("generator");
});
