// Stands in for a binary as the package's command.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { findBinary } from "./binary.js";

const SETUP_FAILED = 2;

/**
 * Runs the binary with this process's arguments and streams, and exits as it does.
 * @param {string} name
 */
export function launch(name) {
  try {
    const child = spawn(findBinary(name), process.argv.slice(2), { stdio: "inherit" });
    passSignalsOn(child);
    child.on("error", giveUp);
    child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
  } catch (error) {
    giveUp(error);
  }
}

/** @param {import("node:child_process").ChildProcess} child */
function passSignalsOn(child) {
  // A terminal sends its keys' signals to the child too, and the kit takes a second one for an order to skip clean-up.
  const isOnTerminal = isatty(0) || isatty(1) || isatty(2);
  for (const signal of /** @type {const} */ (["SIGINT", "SIGQUIT"])) {
    process.on(signal, () => isOnTerminal || child.kill(signal));
  }
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
}

/** @param {unknown} error */
function giveUp(error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(SETUP_FAILED);
}
