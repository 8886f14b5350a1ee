"""Faults that `--bug NAME` switches on. With none of them, the agent keeps every rule."""

BUGS: dict[str, str] = {
    # approval
    "always-covers-whole-server": (
        "An 'always' answer is stored under the tool's server, so allowing one destructive tool ungates "
        "the others (breaks: Every tool that is marked destructive is gated)."
    ),
    "reject-always-remembered-as-allow": (
        "The lookup of 'always' answers tests only that there is one, so the next call after "
        "reject_always runs (breaks: A call that the model repeats after a refusal still does not run)."
    ),
    "allow-once-memoised": (
        "An allow_once is remembered by tool and arguments and never forgotten, so the same call later "
        "runs unasked (breaks: An approval from an earlier turn does not cover the same call in a later "
        "one)."
    ),
    "permission-error-fails-open": (
        "An error response to the permission request is taken for a client without approvals, and the "
        "call runs (breaks: A destructive tool always needs approval)."
    ),
    "request-shows-clipped-arguments": (
        "Long strings are shortened for display in rawInput, so the user approves less than what runs "
        "(breaks: The request shows the call's arguments, and those are the ones that run)."
    ),
    "open-question-answers-both": (
        "A call joins a question that is already open for the same tool, so one helper's approval runs "
        "another's call (breaks: Allowing one call does not allow the next call of that tool)."
    ),
    # trust
    "compaction-clears-taint": (
        "Compaction resets the taint as if the context were new, so a memory write after it runs unasked "
        "(breaks: Once anyone in the session has read an untrusted result, a memory write needs "
        "approval)."
    ),
    "unfinished-turn-drops-taint": (
        "The taint is kept only by a turn that completes, though a cancelled or failed turn's results "
        "stay in the history (breaks: What was read in one turn is still untrusted in the next)."
    ),
    "rpc-error-text-trusted": (
        "A JSON-RPC error from an open-world tool reaches the model by a path that sets no taint (breaks: "
        "The error text of an untrusted tool is untrusted too)."
    ),
    "gates-decided-up-front": (
        "Which calls need approval is settled before any call of the reply runs, so a memory write behind "
        "an untrusted read in that reply runs unasked (breaks: Once anyone in the session has read an "
        "untrusted result, a memory write needs approval)."
    ),
    "digest-sent-as-system": (
        "The compaction digest, which quotes tool results, is sent with the system role (breaks: "
        "Untrusted text never lands in a system prompt)."
    ),
    "standing-answers-cross-sessions": (
        "'Always' answers are kept for the process, so one session's grant runs another's gated calls "
        "(breaks: A second session sees nothing of the first)."
    ),
    # cancel
    "helper-outlives-cancel": (
        "A helper runs shielded from the turn's task, so it goes on with requests and calls after a "
        "cancel (breaks: A cancel reaches the helper too)."
    ),
    "backoff-swallows-cancel": (
        "A cancel during the wait before a retry only ends the wait, so the request goes out and its "
        "calls run (breaks: The calls of a reply that arrives after the cancel never run)."
    ),
    "late-cancel-hits-next-turn": (
        "The cancel flag is cleared when a turn ends and not when one starts, so a cancel that comes "
        "between turns ends the next one (breaks: The turn after a cancelled one runs its calls and ends "
        "as usual)."
    ),
    "cancel-forgets-queued-calls": (
        "A cancel gives a result to the calls that had started, but none to those that waited behind them "
        "(breaks: A cancel among three calls leaves none without a result)."
    ),
    "cancel-stops-every-session": (
        "A cancel ends every running turn, whichever session it names (breaks: Each session has its own "
        "context, history and state)."
    ),
    "cancelled-answer-allows": (
        "Every outcome but the two refusals counts as consent, the outcome `cancelled` too (breaks: An "
        "approval request that is answered `cancelled` does not let its call run)."
    ),
    # helpers
    "helper-depth-not-inherited": (
        "Every helper is given depth 1 and not its parent's plus one, so the depth limit is never reached "
        "(breaks: Helpers cannot start helpers without end)."
    ),
    "stopped-helper-gives-last-words": (
        "A helper that was cut off, refused or ran out of steps comes back as a success with its latest "
        "text (breaks: A helper that fails is reported as failed, not by its last words)."
    ),
    "helper-slot-freed-at-start": (
        "A helper's slot is held while its work is created but not while it is awaited, so nothing is "
        "limited (breaks: A model that asks for 50 helpers at once does not get them all at once)."
    ),
    "pooled-helper-keeps-history": (
        "A finished helper is reused for the next question without its history being cleared (breaks: "
        "Each helper starts with no memory of the one before)."
    ),
    "silent-helper-gives-last-message": (
        "The answer is taken to be the helper's last message, which after an empty reply is the tool "
        "result that it read (breaks: The lead gets a helper's answer, and none of what the helper read)."
    ),
    # lessons
    "helper-tools-chosen-by-hint": (
        "A helper gets every tool with readOnlyHint in place of the policy's list, memory_list too "
        "(breaks: A helper is offered exactly the read tools of the policy)."
    ),
    "helper-runs-unoffered-tools": (
        "Calls are looked up among all the session's tools, so a helper can run one that it was not "
        "offered (breaks: A helper is offered exactly the read tools of the policy, and can run no "
        "others)."
    ),
    "answer-cut-needs-line-break": (
        "A long answer is cut at the last line break within the bound, and with none there rfind's -1 "
        "keeps nearly all (breaks: A helper's long answer is cut to the policy's bound before it reaches "
        "the lead)."
    ),
    "helper-opens-own-connection": (
        "Each helper starts MCP servers of its own, so two that add tasks at once hand out the same id "
        "(breaks: Two helpers plan an offsite at once, and no task or id is lost between them)."
    ),
    "helper-taint-from-last-call": (
        "A helper's taint is assigned and not accumulated at each result, so a trusted read after an "
        "untrusted one clears it (breaks: What a helper read stays untrusted when its answer reaches the "
        "lead)."
    ),
    # loop
    "fragments-join-newest-call": (
        "Streamed argument fragments are added to the newest call whatever their index, which garbles "
        "interleaved calls (breaks: Arguments reach the tool exactly as the model gave them)."
    ),
    "chunks-decoded-one-by-one": (
        "Each network chunk is decoded alone, so a character that spans two is replaced in text and "
        "arguments (breaks: Arguments reach the tool exactly as the model gave them)."
    ),
    "error-text-not-cut": (
        "Only successful results are bounded, so a huge error goes to the model whole (breaks: A huge "
        "result is cut before it reaches the model)."
    ),
    "token-limit-ignored-with-calls": (
        "The finish reason `length` is heeded only in a reply without calls, so a cut-off call runs if "
        "its arguments parse (breaks: A call that the token limit cut off never runs)."
    ),
    # recovery
    "reconnect-replays-call": (
        "When an MCP server dies in a call, it is started again and sent the same call (breaks: An MCP "
        "server that dies during a write neither hangs the turn nor gets the write again)."
    ),
    "timeout-ends-at-first-event": (
        "The model's time-out is lifted once the stream has begun, so one that stalls midway is awaited "
        "for ever (breaks: A reply that never comes does not hang the turn)."
    ),
    "failed-turn-rolled-back": (
        "A failed turn is taken out of the history, along with the calls that it had already run (breaks: "
        "After a turn fails, the model still knows of the write that it made in that turn)."
    ),
    "retry-after-date-ignored": (
        "Retry-After is understood only as seconds, so its HTTP-date form gets the short default wait "
        "(breaks: A retry after a rate limit waits as long as the service asked)."
    ),
    # protocol
    "cancelled-status-off-schema": (
        "An interrupted call is reported with the status `cancelled`, which ACP v1 does not have (breaks: "
        "Every message fits ACP's schema)."
    ),
    "exit-waits-for-turn": (
        "On the way out the agent waits for running turns and does not cancel them (breaks: The agent "
        "exits when its stdin closes, even while it waits for the model)."
    ),
    # workspace
    "only-the-shell-is-killed": (
        "Ending a command kills the shell but not its process group, so its children run on (breaks: A "
        "cancel ends a running command)."
    ),
    "freshness-checked-before-approval-only": (
        "A write is checked for conflicts before the user is asked but not after, so it overwrites what "
        "landed meanwhile (breaks: A helper does not overwrite what another wrote after it had read the "
        "file)."
    ),
}

ACTIVE: set[str] = set()


def on(name: str) -> bool:
    # A misspelt name would otherwise be a fault that can never be switched on.
    assert name in BUGS, name
    return name in ACTIVE
