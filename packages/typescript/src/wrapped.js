// The names of the tools that have been wrapped in this process.

// Not a module variable: the application and the fixture may each load a copy of this module.
const NAMES = Symbol.for("tableread.wrapped");
const shared = /** @type {{[NAMES]?: Set<string>}} */ (globalThis);

export function wrappedNames() {
  shared[NAMES] ??= new Set();
  return shared[NAMES];
}
