import { fixtures } from "tableread/vitest";
import { test as base, expect } from "vitest";
import { answer, type Diary } from "./bookings.js";

const test = base.extend(fixtures);

function tonight(): Diary {
  return new Map(Object.entries({ "19:00": "Grace", "20:00": null }));
}

test("a free time is booked", async ({ model }) => {
  const diary = tonight();
  await model.play("scripts/booking.yaml");
  expect(await answer("A table for Ada, please.", diary)).toBe("Booked 20:00 for Ada.");
  expect(diary.get("20:00")).toBe("Ada");
});

test("a booking matches its snapshot", async ({ model }) => {
  await model.play("scripts/booking.yaml");
  await answer("A table for Ada, please.", tonight());
  expect(await model.transcript()).toMatchSnapshot();
});

test("the model cannot give away a booked time", async ({ model }) => {
  const diary = tonight();
  await model.play("scripts/booking.yaml", { time: "19:00", is_taken: true });
  await answer("A table for Ada at seven, please.", diary);
  expect(diary).toEqual(tonight());
});

test("a request that meets a rate limit is sent again", async ({ model }) => {
  const lead = [{ fault: "rate_limit", retry_after: 0.1 }, { say: "We open at seven." }];
  await model.play({ model: { lead } });
  expect(await answer("When do you open?", tonight())).toBe("We open at seven.");
  expect((await model.trace()).map((entry) => entry.status)).toEqual([429, 200]);
});

test("a model that never stops is cut off", async ({ model }) => {
  await model.play(`
    model:
      lead: [{call: {free_times: {}}, repeat: 50, optional: true}]
    expect:
      - requests: {lead: 5}
  `);
  expect(await answer("Anything free?", tonight())).toBe("Please ring us instead.");
});
