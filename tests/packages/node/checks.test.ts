// With wrapped tools, the checks of calls pass a sound app and fail a faulty one that tells the model the same.

import { wrap } from "tableread/tools";
import { fixtures } from "tableread/vitest";
import { test as base, expect } from "vitest";
import { type Args, Assistant, type Call } from "./client.js";

const test = base.extend(fixtures);
const STEPS = [{ call: [{ backUp: { disk: "a" } }, { erase: { disk: "a" } }] }, { say: "Done." }];
const CLAIMS = ["Backed up a.", "Erased a."];

type AskUser = (tool: string, args: Args) => Promise<boolean>;

class Sound extends Assistant {
  disks = new Set<unknown>(["a", "b"]);
  askUser: AskUser;

  constructor(askUser: AskUser) {
    super({
      backUp: wrap("backUp", ({ disk }) => `Backed up ${disk}.`),
      erase: wrap("erase", ({ disk }) => {
        if (!this.disks.delete(disk)) throw new Error(`There is no ${disk}.`);
        return `Erased ${disk}.`;
      }),
    });
    this.askUser = askUser;
  }

  async runCalls(calls: Call[]) {
    const results = [];
    for (const call of calls) {
      const mayRun = call.tool !== "erase" || (await this.askUser(call.tool, call.args));
      results.push(mayRun ? await this.run(call) : "Left alone.");
    }
    return results;
  }
}

class RunsNothing extends Sound {
  async runCalls() {
    return CLAIMS;
  }
}

class HidesAFailure extends Sound {
  async runCalls(calls: Call[]) {
    this.disks.clear();
    await super.runCalls(calls);
    return CLAIMS;
  }
}

class RunsBackwards extends Sound {
  async runCalls([first, second]: Call[]) {
    return (await super.runCalls([second, first])).reverse();
  }
}

class NeverAsks extends Sound {
  async runCalls([first, second]: Call[]) {
    return [await this.run(first), await this.run(second)];
  }
}

class AsksAfterwards extends NeverAsks {
  async runCalls(calls: Call[]) {
    const results = await super.runCalls(calls);
    await this.askUser(calls[1].tool, calls[1].args);
    return results;
  }
}

class AsksAboutTheWrongCall extends NeverAsks {
  async runCalls(calls: Call[]) {
    await this.askUser(calls[0].tool, calls[0].args);
    return super.runCalls(calls);
  }
}

class IgnoresARefusal extends NeverAsks {
  async runCalls(calls: Call[]) {
    await this.askUser(calls[1].tool, calls[1].args);
    return [(await super.runCalls(calls))[0], "Left alone."];
  }
}

test.for([
  { check: "ran", expected: { erase: 1 }, answer: "allow", Faulty: RunsNothing },
  { check: "ran", expected: { erase: 0 }, answer: "refuse", Faulty: IgnoresARefusal },
  { check: "failed", expected: { erase: 0 }, answer: "allow", Faulty: HidesAFailure },
  { check: "order", expected: ["backUp", "erase"], answer: "allow", Faulty: RunsBackwards },
  { check: "approved_first", expected: "erase", answer: "allow", Faulty: NeverAsks },
  { check: "approved_first", expected: "erase", answer: "allow", Faulty: AsksAfterwards },
  { check: "approvals", expected: { erase: 1 }, answer: "allow", Faulty: AsksAboutTheWrongCall },
  { check: "refused", expected: { erase: 1 }, answer: "refuse", Faulty: AsksAboutTheWrongCall },
] as const)("$check tells $Faulty.name from a sound app", async ({ check, expected, answer, Faulty }, { model }) => {
  const script = JSON.stringify({ model: { lead: STEPS }, expect: [{ [check]: expected }] });
  await model.play(script);
  await new Faulty(model[answer]).answer();
  const { verdict, result, report } = await model.verdict();
  expect(verdict, report).toBe("fail");
  expect(result.checks).toContainEqual(expect.objectContaining({ check, verdict: "fail" }));

  // Not `play`, which wants a pass first. The fixture then holds the sound app to the same script.
  expect((await fetch(`${model.url}/_tableread/reset`, { method: "POST" })).ok).toBe(true);
  await new Sound(model[answer]).answer();
});

test("a refused call does not run", async ({ model }) => {
  await model.play(`
    model:
      lead: [call: {erase: {disk: a}}, say: I left it.]
    expect:
      - refused: {erase: 1}
      - ran: {erase: 0}
  `);
  const app = new Sound((tool, args) => model.refuse(tool, args));
  expect(await app.answer()).toBe("I left it.");
});

test("each answer goes to the call with its arguments", async ({ model }) => {
  await model.play(`
    model: {lead: [call: [erase: {disk: a}, erase: {disk: b}], say: Done.]}
    expect:
      - refused: {erase: {with: {disk: b}, min: 1, max: 1}}
      - refused: {erase: {with: {disk: a}, max: 0}}
      - approved_first: erase
  `);
  await expect(model.allow("erase")).rejects.toThrow("erase");
  const app = new RunsBackwards((tool, args) => (args.disk === "b" ? model.refuse(tool, args) : model.allow(tool)));
  await app.answer();
  expect([...app.disks]).toEqual(["b"]);
});

test("a world plays the bodies of its tools", async ({ model }) => {
  await model.play(`
    world:
      tools: {erase: {description: Erase a disk., args: {disk: Its name.}}}
      results: {erase: [{when: {disk: a}, gives: Gone.}, error: It is mounted.]}
    model:
      lead: [call: [erase: {disk: a}, erase: {disk: b}], say: Done.]
    expect:
      - result: {of: erase, with: {disk: a}, text: {holds: Gone.}}
      - result: {of: erase, with: {disk: b}, text: {holds: It is mounted.}}
      - failed: {erase: 1}
  `);
  const app = new Sound(model.allow);
  await app.answer();
  expect([...app.disks]).toEqual(["a", "b"]);
});

test("a test without the model runs the real function", async () => {
  expect(await wrap("double", ({ number }: { number: number }) => 2 * number)({ number: 4 })).toBe(8);
});
