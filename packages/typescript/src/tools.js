// Lets the kit see and play an agent's own tools. It needs only Node. docs/contract.md describes the exchange.

import { request } from "node:http";
import { text } from "node:stream/consumers";
import { inspect, types } from "node:util";
import { wrappedNames } from "./wrapped.js";

/** @import { IncomingMessage } from "node:http" */
/** @typedef {{run?: number, result?: unknown, error?: string}} Answer */

export class ToolError extends Error {
  name = "ToolError";
}

/** @type {typeof import("./tools.js").wrap} */
export function wrap(name, execute) {
  if (typeof name !== "string" || typeof execute !== "function" || types.isGeneratorFunction(execute)) {
    throw new TypeError("wrap takes a tool's name, and a function that returns its result and is no generator.");
  }
  wrappedNames().add(name);

  return async function (...parameters) {
    const url = process.env.TABLEREAD_URL;
    if (!url) return execute.apply(this, parameters);

    const [input, ...context] = parameters;
    const answer = await post(url, { tool: name, args: jsonArguments(input) }, findSignal(context));
    if (answer.run === undefined) return /** @type {never} */ (played(answer));

    // The body has had its effect by the time of this request, so its outcome stands whatever the kit says.
    const report = (/** @type {Answer} */ outcome) => post(url, { run: answer.run, ...outcome }).catch(() => {});
    try {
      const result = await execute.apply(this, parameters);
      await report({ result: toText(result) });
      return result;
    } catch (error) {
      await report({ error: error instanceof Error ? error.message || error.name : toText(error) });
      throw error;
    }
  };
}

/** @param {Answer} answer */
function played(answer) {
  if (answer.error !== undefined) throw new ToolError(answer.error);
  if (answer.result === undefined) throw new Error(`The kit gave no answer to a tool's call: ${toText(answer)}`);
  return answer.result;
}

/**
 * @param {string} url
 * @param {object} message
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
async function post(url, message, signal) {
  const headers = { authorization: `Bearer ${process.env.TABLEREAD_KEY ?? ""}`, "content-type": "application/json" };
  // Not fetch, which gives up after five minutes and which tests mock; nor the global agent, which may have a proxy.
  const sent = request(`${url}/_tableread/tool`, { method: "POST", headers, agent: false });
  // The real body would have begun by now, so an abort ends the wait but does not keep the call from the kit.
  const abort = () => (sent.writableFinished ? sent.destroy() : sent.once("finish", () => sent.destroy()));
  signal?.addEventListener("abort", abort);
  try {
    /** @type {IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      sent.on("response", resolve).on("error", reject).end(JSON.stringify(message, wellFormed));
    });
    const answer = JSON.parse(await text(response));
    if (response.statusCode !== 200) throw new Error(answer.error.message);
    return answer;
  } catch (cause) {
    signal?.throwIfAborted();
    const reason = cause instanceof Error ? cause.message : cause;
    throw new Error(`The kit at TABLEREAD_URL, ${url}, did not take a tool's call: ${reason}`, { cause });
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Replaces half of a surrogate pair, as `slice` can leave it, which the kit could not read.
 * @type {(key: string, value: unknown) => unknown}
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

/** @param {unknown[]} context */
function findSignal(context) {
  for (const parameter of context) {
    const { abortSignal, signal } = Object(parameter);
    const found = [parameter, abortSignal, signal].find((value) => value instanceof AbortSignal);
    if (found) return found;
  }
  return undefined;
}

/**
 * Leaves out each argument that has no JSON form, since the model cannot have given it.
 * @param {unknown} input
 */
function jsonArguments(input) {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return {};
  return Object.fromEntries(Object.entries(input).filter(([, value]) => toJson(value) !== undefined));
}

/** @param {unknown} value */
function toText(value) {
  if (typeof value === "string") return value;
  return value === undefined ? "" : (toJson(value) ?? inspect(value));
}

/** @param {unknown} value */
function toJson(value) {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
