/** The kit played the body of a wrapped tool, and the script has it fail with this text. */
export class ToolError extends Error {}

/**
 * Tells the kit of each call just before `execute` runs, and lets it answer in its place. Without `TABLEREAD_URL`, a
 * call just runs `execute`.
 *
 * The first parameter holds the model's arguments. An `AbortSignal` in a later one, by itself or as its `abortSignal`
 * or `signal`, ends the wait for the kit.
 *
 * @param name The tool's name as the model is offered it.
 */
export function wrap<Parameters extends unknown[], Result, This = unknown>(
  name: string,
  execute: (this: This, ...parameters: Parameters) => Result | PromiseLike<Result>,
): (this: This, ...parameters: Parameters) => Promise<Result>;
