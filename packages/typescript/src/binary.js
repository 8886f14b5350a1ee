// Finds the kit's binaries.

import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const PLATFORM_PACKAGE = `@tableread/${process.platform}-${process.arch}`;

/**
 * The one that was installed with this package, or else one on PATH.
 * @param {string} name
 */
export function findBinary(name) {
  const found = inPlatformPackage(name) ?? builtFromSource(name) ?? onPath(name);
  if (found) return found;
  throw new Error(
    `The ${name} binary is missing. It comes in the optional package ${PLATFORM_PACKAGE}, so install that beside ` +
      "tableread, without --omit=optional. There is one for macOS and for Linux with glibc. On any other Unix, " +
      "build the binary with cargo and put it on PATH.",
  );
}

/** @param {string} name */
function inPlatformPackage(name) {
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/bin/${name}`);
  } catch {
    return undefined;
  }
}

/**
 * npm builds it there when it installs from a clone or a git URL.
 * @param {string} name
 */
function builtFromSource(name) {
  const path = fileURLToPath(new URL(`../native/bin/${name}`, import.meta.url));
  return existsSync(path) ? path : undefined;
}

/**
 * Package managers put this package's own command on PATH too. Taken for the binary, it would start itself forever.
 * @param {string} name
 */
function onPath(name) {
  const ownCommand = fileURLToPath(new URL(`../bin/${name}.js`, import.meta.url));
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    const holdsPackageCommands = basename(folder) === ".bin" || folder === process.env.BERRY_BIN_FOLDER;
    const path = join(folder, name);
    if (!holdsPackageCommands && existsSync(path) && realpathSync(path) !== ownCommand) return path;
  }
  return undefined;
}
