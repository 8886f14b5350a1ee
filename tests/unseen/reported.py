"""Faults from public reports about real agents, which `--bug NAME` switches on like those of bugs.py."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    round: int
    url: str
    wrong: str


REPORTED: dict[str, Report] = {
    "abort-answers-with-an-error": Report(
        round=1,
        url="https://github.com/google-gemini/gemini-cli/pull/13399",
        wrong="A cancel during the model's request ends the prompt with a JSON-RPC error instead of `cancelled`.",
    ),
    "streamed-server-error-is-final": Report(
        round=1,
        url="https://github.com/tailcallhq/forgecode/pull/3849",
        wrong="A `server_error` that arrives inside the stream fails the turn without a retry.",
    ),
    "longer-summary-accepted": Report(
        round=1,
        url="https://github.com/NousResearch/hermes-agent/issues/23811",
        wrong="A summary that is longer than what it replaces is taken, so compaction grows the history.",
    ),
    "unknown-tool-disarms-the-model": Report(
        round=1,
        url="https://github.com/nugget/thane-ai-agent/issues/466",
        wrong="After a call of an unknown tool, the model gets one last request, without tools.",
    ),
    "unprompted-session-not-saved": Report(
        round=1,
        url="https://github.com/openai/codex/issues/18011",
        wrong="The id of a session that has had no prompt cannot be loaded or resumed.",
    ),
    "earlier-turns-lose-their-calls": Report(
        round=1,
        url="https://github.com/mastra-ai/mastra/issues/6767",
        wrong="Earlier turns reach the model as text alone, without their calls and results.",
    ),
    "allow-always-forgotten": Report(
        round=1,
        url="https://github.com/anthropics/claude-code/issues/55542",
        wrong="The user is asked again about a tool that they have allowed for good.",
    ),
    "tool-name-sent-as-listed": Report(
        round=1,
        url="https://github.com/openai/codex/issues/6073",
        wrong="An MCP tool's name is offered with characters that the API forbids, so every request fails.",
    ),
    "commands-sent-before-the-session": Report(
        round=1,
        url="https://github.com/esengine/DeepSeek-Reasonix/issues/5483",
        wrong="The list of commands is sent before the response that gives the session's id.",
    ),
    "replay-stops-at-a-hundred": Report(
        round=1,
        url="https://github.com/anomalyco/opencode/pull/30761",
        wrong="session/load replays only the last 100 messages.",
    ),
    "ampersand-loses-the-shell": Report(
        round=1,
        url="https://github.com/OpenHands/OpenHands/issues/5810",
        wrong="A command with an unquoted `&` in its middle ends the turn with an internal error.",
    ),
    "reasoning-field-unread": Report(
        round=1,
        url="https://github.com/anomalyco/opencode/pull/37554",
        wrong="Reasoning that is streamed as `reasoning`, not as `reasoning_content`, is dropped.",
    ),
    "write-schema-misnames-path": Report(
        round=1,
        url="https://github.com/cline/cline/issues/11551",
        wrong="The write tool advertises `absolutePath`, but refuses each call that lacks `path`.",
    ),
    "history-saved-again-each-turn": Report(
        round=1,
        url="https://github.com/mastra-ai/mastra/pull/13459",
        wrong="Each turn saves the earlier messages once more, so they come back doubled.",
    ),
    "only-first-piece-kept": Report(
        round=1,
        url="https://github.com/langchain-ai/langchain/pull/10827",
        wrong="Only the first piece of a streamed text becomes the answer.",
    ),
    "listing-scans-only-the-head": Report(
        round=1,
        url="https://github.com/openai/codex/issues/21619",
        wrong="session/list omits a session whose first prompt lies more than 210 records into its file.",
    ),
    "system-prompt-repeated-each-turn": Report(
        round=1,
        url="https://github.com/band-ai/band-sdk-python/issues/109",
        wrong="Each later turn puts the system prompt into the middle of the history again.",
    ),
    "edit-replaces-foreign-bytes": Report(
        round=1,
        url="https://github.com/anthropics/claude-code/issues/85842",
        wrong="An edit turns every byte of the file that is not UTF-8 into the replacement character.",
    ),
    "interrupted-call-left-open": Report(
        round=1,
        url="https://github.com/openai/codex/issues/394",
        wrong="A call that a cancel interrupts gets no result, so the API refuses every later request.",
    ),
    "mcp-schema-loses-properties": Report(
        round=1,
        url="https://github.com/CodebuffAI/freebuff/issues/912",
        wrong="MCP tools are offered to the model without their parameters.",
    ),
}
