// Every fault, as each SDK reports it. A pair gives the symptoms of a whole reply and of a streamed one.

import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { ApiError } from "@google/genai";
import OpenAI from "openai";
import { ErrorEvent } from "./clients/gemini-interactions.ts";
import { CLIENTS, DIALECTS } from "./clients/index.ts";
import { load, options, play, readScript } from "./server.ts";
import { MODES, raises, returns, type Symptom } from "./symptoms.ts";

type Table = Record<string, Symptom | [Symptom, Symptom]>;

const STEPS: Record<string, object> = JSON.parse(readScript("faults.json"));
const CUT = '{"city":"';
const MALFORMED = '{,"city" "Tromsø"}';
/** What `fetch` throws when a body breaks off. */
const TERMINATED = raises(TypeError, /terminated/);

const ANTHROPIC: Table = {
  rate_limit: raises(Anthropic.RateLimitError, /rate_limit_error/),
  quota_exhausted: raises(Anthropic.BadRequestError, /credit balance is too low/),
  unauthorized: raises(Anthropic.AuthenticationError, /authentication_error/),
  forbidden: raises(Anthropic.PermissionDeniedError, /permission_error/),
  server_error: raises(Anthropic.InternalServerError, /api_error/),
  bad_request: raises(Anthropic.BadRequestError, /could not be processed/),
  overloaded: raises(Anthropic.OverloadedError, /overloaded_error/),
  context_overflow: raises(Anthropic.BadRequestError, /prompt is too long/),
  refusal: returns("refusal"),
  empty: returns("end_turn"),
  delay: raises(Anthropic.APIConnectionTimeoutError),
  stall: [raises(Anthropic.APIConnectionTimeoutError), raises(Anthropic.APIUserAbortError)],
  malformed_arguments: [returns("tool_use", "", ["weather", {}]), raises(Anthropic.AnthropicError, /JSON/)],
  invalid_arguments: returns("tool_use", "", ["weather", { town: "Tromsø" }]),
  unknown_tool: returns("tool_use", "", ["tides", { city: "Tromsø" }]),
  token_limit: returns("max_tokens", "", ["weather", {}]),
  silent_cut: returns("tool_use", "", ["weather", {}]),
  unknown_stop: returns("unforeseen", "It is"),
  stream_error: [raises(Anthropic.InternalServerError), raises(Anthropic.APIError, /overloaded_error/)],
  stream_closed: [raises(Anthropic.APIConnectionError), raises(Anthropic.AnthropicError, /ended without/)],
  stream_reset: raises(Anthropic.APIConnectionError),
};
const OPENAI: Table = {
  rate_limit: raises(OpenAI.RateLimitError, /Rate limit reached/),
  quota_exhausted: raises(OpenAI.RateLimitError, /exceeded your current quota/),
  unauthorized: raises(OpenAI.AuthenticationError, /Incorrect API key/),
  forbidden: raises(OpenAI.PermissionDeniedError, /does not have access to model/),
  server_error: raises(OpenAI.InternalServerError, /./, 500),
  bad_request: raises(OpenAI.BadRequestError, /could not be processed/),
  overloaded: raises(OpenAI.InternalServerError, /overloaded/, 503),
  delay: raises(OpenAI.APIConnectionTimeoutError),
  stall: [raises(OpenAI.APIConnectionTimeoutError), raises(OpenAI.APIUserAbortError)],
  stream_error: [raises(OpenAI.InternalServerError), raises(OpenAI.APIError, /server had an error/)],
  stream_reset: [TERMINATED, raises(OpenAI.OpenAIError, /terminated/)],
};
const CHAT: Table = {
  ...OPENAI,
  context_overflow: raises(OpenAI.BadRequestError, /maximum context length/),
  refusal: returns("content_filter"),
  empty: returns("stop"),
  malformed_arguments: returns("tool_calls", "", ["weather", MALFORMED]),
  invalid_arguments: returns("tool_calls", "", ["weather", '{"town":"Tromsø"}']),
  unknown_tool: returns("tool_calls", "", ["tides", '{"city":"Tromsø"}']),
  token_limit: returns("length", "", ["weather", CUT]),
  silent_cut: returns("tool_calls", "", ["weather", CUT]),
  unknown_stop: returns("unforeseen", "It is"),
  stream_closed: [TERMINATED, raises(OpenAI.OpenAIError, /missing finish_reason/)],
};
const RESPONSES: Table = {
  ...OPENAI,
  context_overflow: [
    raises(OpenAI.BadRequestError, /exceeds the context window/),
    raises(OpenAI.APIError, /exceeds the context window/),
  ],
  refusal: returns("content_filter"),
  empty: returns("completed"),
  malformed_arguments: returns("completed", "", ["weather", MALFORMED]),
  invalid_arguments: returns("completed", "", ["weather", '{"town":"Tromsø"}']),
  unknown_tool: returns("completed", "", ["tides", '{"city":"Tromsø"}']),
  token_limit: returns("max_output_tokens", "", ["weather", CUT]),
  silent_cut: returns("completed", "", ["weather", CUT]),
  unknown_stop: returns("unforeseen", "It is"),
  stream_closed: [TERMINATED, returns("in_progress", "It is")],
};
const GEMINI: Table = {
  rate_limit: raises(ApiError, /RESOURCE_EXHAUSTED/, 429),
  quota_exhausted: raises(ApiError, /PerDay/, 429),
  unauthorized: raises(ApiError, /API_KEY_INVALID/, 400),
  forbidden: raises(ApiError, /PERMISSION_DENIED/, 403),
  server_error: raises(ApiError, /INTERNAL/, 500),
  bad_request: raises(ApiError, /INVALID_ARGUMENT/, 400),
  overloaded: raises(ApiError, /UNAVAILABLE/, 503),
  context_overflow: raises(ApiError, /exceeds the maximum number of tokens/, 400),
  refusal: returns("SAFETY"),
  empty: returns("STOP"),
  delay: raises(DOMException, /aborted/),
  stall: raises(DOMException, /aborted/),
  malformed_arguments: returns("MALFORMED_FUNCTION_CALL"),
  invalid_arguments: returns("STOP", "", ["weather", { town: "Tromsø" }]),
  unknown_tool: returns("STOP", "", ["tides", { city: "Tromsø" }]),
  token_limit: returns("MAX_TOKENS"),
  silent_cut: returns("STOP", "", ["weather", {}]),
  unknown_stop: returns("unforeseen", "It is"),
  // The SDK knows the error only if it arrives in a read of its own.
  stream_error: [raises(ApiError), raises(Error, /Incomplete JSON segment|INTERNAL/)],
  stream_closed: [TERMINATED, returns(undefined, "It is")],
  stream_reset: TERMINATED,
};
/** The SDK leaves a stream's arguments to the application to parse. */
const UNPARSED = raises(SyntaxError, /JSON/);
const INTERACTIONS: Table = {
  rate_limit: raises("RateLimitError", /./, 429),
  quota_exhausted: raises("RateLimitError", /quota/, 429),
  unauthorized: raises("AuthenticationError", /./, 401),
  forbidden: raises("PermissionDeniedError", /./, 403),
  server_error: raises("InternalServerError", /./, 500),
  bad_request: raises("BadRequestError", /could not be processed/),
  overloaded: raises("InternalServerError", /./, 503),
  context_overflow: raises("BadRequestError", /exceeds the maximum number of tokens/),
  refusal: raises("BadRequestError", /blocked/),
  empty: returns("completed"),
  delay: raises("APIConnectionTimeoutError"),
  stall: [raises("APIConnectionTimeoutError"), raises("APIConnectionError", /timeout/)],
  malformed_arguments: [returns("requires_action", "", ["weather", {}]), UNPARSED],
  invalid_arguments: returns("requires_action", "", ["weather", { town: "Tromsø" }]),
  unknown_tool: returns("requires_action", "", ["tides", { city: "Tromsø" }]),
  token_limit: [returns("incomplete", "", ["weather", {}]), UNPARSED],
  silent_cut: [returns("requires_action", "", ["weather", {}]), UNPARSED],
  unknown_stop: returns("unforeseen", "It is"),
  stream_error: [raises("InternalServerError"), raises(ErrorEvent)],
  stream_closed: [TERMINATED, returns("in_progress", "It is")],
  stream_reset: [TERMINATED, raises("APIConnectionError")],
};
const TABLES = {
  anthropic: ANTHROPIC,
  chat: CHAT,
  responses: RESPONSES,
  chained: RESPONSES,
  gemini: GEMINI,
  interactions: INTERACTIONS,
  "chained-interactions": INTERACTIONS,
};

for (const [mode, stream] of MODES) {
  for (const dialect of DIALECTS) {
    for (const [fault, step] of Object.entries(STEPS)) {
      test(`${fault} shows: ${dialect}, ${mode}`, async () => {
        await play([step, { say: "All is well." }]);
        const timeoutMs = ["delay", "stall"].includes(fault) ? 250 : 20_000;
        // strict.test.ts shows that this one fits no SDK's types.
        const onReply = fault === "unknown_stop" ? () => {} : undefined;
        const row = TABLES[dialect][fault];
        const symptom = Array.isArray(row) ? row[Number(stream)] : row;
        await symptom(new CLIENTS[dialect](options({ stream, timeoutMs, onReply })).ask());
      });
    }

    test(`an invalid output does not parse: ${dialect}, ${mode}`, async () => {
      await load(readScript("invalid-output.yaml"));
      await assert.rejects(new CLIENTS[dialect](options({ stream })).forecast(), /degrees/);
    });
  }
}
