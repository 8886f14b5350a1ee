// Runs `tableread serve` and talks to its control routes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { findBinary } from "./binary.js";

/** @import { Socket } from "node:net" */

const NO_SCRIPT = fileURLToPath(new URL("no-script.yaml", import.meta.url));
export const TEST_PATH = "/_test/";
const TRACE_MIB = 512;

export class Server {
  /** @param {string} url */
  constructor(url) {
    this.url = url;
  }

  /** The server ends when its stdin closes, so it cannot outlive this worker. */
  static async start() {
    const binary = process.env.TABLEREAD || findBinary("tableread");
    const child = spawn(binary, ["serve", NO_SCRIPT, "--until-stdin-closes", `--trace-limit=${TRACE_MIB}`]);
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    /** @type {string} */
    const url = await new Promise((resolve, reject) => {
      createInterface(child.stdout).once("line", resolve);
      child.on("error", (error) => {
        reject(new Error(`Cannot start the tableread binary: ${error.message}. Install it, or set TABLEREAD to it.`));
      });
      child.on("close", () => {
        reject(new Error(`\`${binary} serve\` gave no URL. Is it of this package's version?\n${stderr}`));
      });
    });
    child.unref();
    for (const pipe of child.stdio) /** @type {Socket} */ (pipe).unref();
    return new Server(url);
  }

  /** @param {string} test */
  urlOf(test) {
    return `${this.url}${TEST_PATH}${test}`;
  }

  /**
   * Posts `body`, or gets the route if there is none.
   * @template Answer
   * @param {string} route
   * @param {object} [body]
   * @param {string} [test] The request is refused if this test does not hold the model.
   * @returns {Promise<Answer>}
   */
  async control(route, body, test) {
    const url = test ? this.urlOf(test) : this.url;
    // Not fetch, which tests mock.
    const sent = request(`${url}/_tableread/${route}`, { method: body ? "POST" : "GET", agent: false });
    const [response] = await once(sent.end(JSON.stringify(body)), "response");
    const answer = /** @type {Answer & {error?: {message: string}}} */ (await json(response));
    if (answer.error) throw new Error(answer.error.message);
    return answer;
  }

  /**
   * The model's variables, with null for one to remove.
   * @param {string} [test] Whose URL they hold.
   */
  async variables(test) {
    /** @type {{variables: Record<string, string | null>}} */
    const { variables } = await this.control("environment", undefined, test);
    return variables;
  }

  /**
   * Gives the model to this test or to none, with no script and an empty trace.
   * @param {string | null} test
   */
  async handOver(test) {
    // In this order, so that nothing sent before the hand-over is in the new trace.
    await this.control("holder", { test });
    await this.control("load", { file: NO_SCRIPT });
  }
}
