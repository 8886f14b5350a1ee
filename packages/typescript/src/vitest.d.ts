/** A file, YAML text, or the same as an object. Text is a file's name if it is one line with a YAML or JSON ending. */
export type Script = string | URL | Record<string, unknown>;

/** One test's view of the scripted model. */
export interface Model {
  /** This test's own base URL, without `/v1`. It is refused once the test has ended. */
  readonly url: string;
  /** The model's variables, with this test's URL in them. */
  readonly env: Readonly<Record<string, string>>;
  /** Loads a script and empties the trace. A file is relative to the test's. An earlier script must pass first. */
  play(script: Script, params?: Record<string, unknown>): Promise<void>;
  /** Notes that the user allows a call that the model has proposed. `args` tell calls of one tool apart. */
  allow(tool: string, args?: object): Promise<true>;
  /** Notes that the user refuses a call that the model has proposed. `args` tell calls of one tool apart. */
  refuse(tool: string, args?: object): Promise<false>;
  /** The requests so far, oldest first. */
  trace(): Promise<TraceEntry[]>;
  /** Those that play no step, such as requests for embeddings, oldest first. */
  otherRequests(): Promise<OtherRequest[]>;
  /** The kit's judgement of the requests so far. */
  verdict(): Promise<Verdict>;
  /** Throws the kit's report unless the verdict is `pass`. */
  verify(): Promise<void>;
  /** Text for a snapshot. It verifies first, so that no failure becomes the expected text. */
  transcript(): Promise<string>;
}

/** What the fixture needs of vitest's context. Its own types cannot be found from a linked folder. */
export interface TestContext {
  task: { file: { filepath: string }; result?: { state: string; pending?: boolean } };
  onTestFinished(handler: () => Promise<void>): void;
}

/** For `test.extend`. A test that takes `model` fails unless its script passes. */
export const fixtures: {
  model: (context: TestContext, use: (model: Model) => Promise<void>) => Promise<void>;
};

export interface Call {
  type: "call";
  id: string;
  name: string;
  args: unknown;
}

export interface Media {
  type: "image" | "audio" | "video" | "file";
  mime: string;
  name: string;
  bytes: number;
}

export type Part =
  | { type: "text" | "thinking"; text: string }
  | Call
  | { type: "result"; id: string; text: string; is_error: boolean; media?: Media[] }
  | Media;

/** A request that plays no step. */
export interface OtherRequest {
  operation: "embeddings" | "moderations" | "stored";
  inputs: string[];
  method: string;
  path: string;
  dialect: string;
  status: number;
  body: unknown;
}

/** One model request. Which optional fields it has depends on its `outcome`; docs/serve.md lists them. */
export interface TraceEntry {
  outcome: "played" | "side" | "overflowed" | "unmatched" | "refused";
  dialect: string;
  status: number;
  body: unknown;
  role?: string | null;
  step?: number;
  request?: {
    model: string;
    system: string;
    tools: string[];
    messages: { role: "user" | "assistant"; parts: Part[] }[];
  };
  reply?: { thinking: string | null; text: string | null; calls: Call[] };
  cost?: { system: number; tools: number; history: number; cached: number };
  rule?: string;
  message?: string;
  help?: string;
}

export interface Verdict {
  verdict: "pass" | "fail" | "inconclusive" | "unsupported" | "error";
  report: string;
  result: Record<string, unknown>;
  transcript: string | null;
}
