// One test's view of the scripted model. vitest.d.ts describes the methods.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { wrappedNames } from "./wrapped.js";

/** @import { Server } from "./server.js" */
/** @import { Model, OtherRequest, Script, TraceEntry, Verdict } from "./vitest.js" */

const PLAY_FIRST = "Await model.play(...) before the agent runs.";
const NO_REQUEST =
  "The model got no request. Check that the test awaits the agent, and that its client takes the base URL from " +
  "the environment or from model.url.";

/**
 * @param {Server} server
 * @param {string} test The name under which the test holds the model.
 * @param {string} folder Where files are looked for.
 * @returns {Promise<Model>}
 */
export async function createModel(server, test, folder) {
  let hasScript = false;

  /** @type {<Answer>(route: string, body?: object) => Promise<Answer>} */
  const control = (route, body) => server.control(route, body, test);

  /** @type {Record<string, string>} */
  const env = {};
  for (const [name, value] of Object.entries(await server.variables(test))) {
    if (value !== null) env[name] = value;
  }

  async function wholeTrace() {
    return /** @type {{requests: TraceEntry[], others: OtherRequest[]}} */ (await control("trace"));
  }

  /** @type {Model} */
  const model = {
    url: server.urlOf(test),
    env,

    async play(script, params = {}) {
      if (hasScript) await model.verify();
      else {
        const { requests, others } = await wholeTrace();
        if (requests.length || others.length) throw new Error(`The model got a request with no script. ${PLAY_FIRST}`);
      }
      await control("load", { ...source(script, folder), params });
      hasScript = true;
    },

    async allow(tool, args) {
      await control("approval", { tool, args, allowed: true });
      return true;
    },

    async refuse(tool, args) {
      await control("approval", { tool, args, allowed: false });
      return false;
    },

    async trace() {
      return (await wholeTrace()).requests;
    },

    async otherRequests() {
      return (await wholeTrace()).others;
    },

    /** @returns {Promise<Verdict>} */
    async verdict() {
      await control("wrapped", { tools: [...wrappedNames()] });
      return control("verdict");
    },

    async verify() {
      if (!hasScript) throw new Error(`The test asked for the model and gave it no script. ${PLAY_FIRST}`);
      const { verdict, report } = await model.verdict();
      if (verdict === "pass") return;
      const error = new Error((await model.trace()).length ? report : `${NO_REQUEST}\n\n${report}`);
      // Otherwise vitest quotes this file under the report.
      Error.captureStackTrace(error, model.verify);
      throw error;
    },

    async transcript() {
      await model.verify();
      return (await model.verdict()).transcript ?? "";
    },
  };
  return model;
}

/**
 * @param {Script} script
 * @param {string} folder
 */
function source(script, folder) {
  if (script instanceof URL) return { file: fileURLToPath(script) };
  if (typeof script !== "string") return { script: JSON.stringify(script, null, 2) };
  return /^.*\.(ya?ml|json)$/.test(script) ? { file: resolve(folder, script) } : { script };
}
