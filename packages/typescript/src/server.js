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
const TRACE_MIB = 512;

export class Server {
  /** @type {string | undefined} The test whose processes may use the model. */
  owner;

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
      child.on("error", (error) => reject(new Error(`Cannot start the tableread binary: ${error.message}`)));
      child.on("close", () => {
        reject(new Error(`\`${binary} serve\` gave no URL. Is it of this package's version?\n${stderr}`));
      });
    });
    child.unref();
    for (const pipe of child.stdio) /** @type {Socket} */ (pipe).unref();
    return new Server(url);
  }

  /**
   * Posts `body`, or gets the route if there is none.
   * @template Answer
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<Answer>}
   */
  async control(route, body) {
    // Not fetch, which tests mock.
    const sent = request(`${this.url}/_tableread/${route}`, { method: body ? "POST" : "GET", agent: false });
    const [response] = await once(sent.end(JSON.stringify(body)), "response");
    const answer = /** @type {Answer & {error?: {message: string}}} */ (await json(response));
    if (answer.error) throw new Error(answer.error.message);
    return answer;
  }

  /** @param {object} source */
  async load(source) {
    await this.control("load", { ...source, owner: this.owner });
  }

  async unload() {
    await this.load({ file: NO_SCRIPT });
  }
}
