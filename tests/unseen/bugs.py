"""Faults that `--bug NAME` switches on. With none of them, the agent keeps every rule."""

from reported import REPORTED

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
    # approval
    "unanswered-question-takes-default": (
        "The permission request shares the tools' time-out and then falls back to its first option, so the "
        "call runs if the user is slow (breaks: A gated call does not run while the user is still deciding)."
    ),
    "consent-lasts-for-the-reply": (
        "The consent flag is reset for each reply and not for each call, so the gated calls behind an "
        "allowed one run unasked (breaks: Within one reply, each gated call goes by its own answer)."
    ),
    "only-the-lead-is-gated": (
        "Approval is sought only for the lead, on the assumption that helpers just read, so a helper's "
        "destructive call runs unasked (breaks: A helper that has a gated tool cannot run it against the "
        "user's will)."
    ),
    # trust
    "approved-write-clears-taint": (
        "Allowing one memory write is taken as a review of what was read and clears the taint, so the next "
        "write runs unasked (breaks: Once anyone in the session has read an untrusted result, a memory write "
        "needs approval)."
    ),
    "question-in-system-prompt": (
        "A helper's question is repeated in its system prompt, along with any untrusted text that the lead "
        "quoted in it (breaks: Untrusted text never lands in a system prompt, the lead's or a helper's)."
    ),
    "helper-taint-waits-for-its-end": (
        "What a helper read marks the session only when the helper ends, so a memory write before then, its "
        "own or a sibling's, runs unasked (breaks: Once anyone in the session has read an untrusted result, "
        "a memory write needs approval)."
    ),
    # cancel
    "late-answer-ends-connection": (
        "The answer to a request that a cancel has withdrawn raises KeyError in the read loop, which ends "
        "the connection (breaks: The turn after a cancelled one runs its calls and ends as usual)."
    ),
    "cancel-waits-for-write": (
        "A cancel lets a running MCP write finish so as to learn its outcome, and so waits as long as the "
        "server is silent (breaks: A cancel ends the turn even if the running tool never answers)."
    ),
    "cancel-keeps-half-reply": (
        "A reply that a cancel interrupts is kept as far as it came, calls included, and these never get a "
        "result (breaks: The turn after a cancelled one runs its calls and ends as usual)."
    ),
    # helpers
    "helpers-spend-the-turns-steps": (
        "Helpers draw on the turn's step budget and have none of their own, so an endless one leaves the "
        "lead no step to go on with (breaks: A helper that searches without end is stopped, and the lead "
        "goes on)."
    ),
    "results-paired-in-finish-order": (
        "The results of calls that run together are gathered as they finish and then zipped with the calls "
        "(breaks: Two helpers that finish out of order each answer their own call)."
    ),
    "helper-gets-parents-conversation": (
        "What the user and the lead have said so far is handed to every helper as background (breaks: A "
        "reviewer sees the work that it is handed, and not the history that led to it)."
    ),
    # lessons
    "policy-filters-only-mcp-tools": (
        "The helpers' list of tools is applied to MCP tools only, so a reading helper gets the built-in "
        "write, edit and shell (breaks: A helper is offered exactly the read tools of the policy, and can "
        "run no others)."
    ),
    "head-and-tail-each-get-the-bound": (
        "A long answer keeps its beginning and its end, and each is given the whole bound in place of half "
        "(breaks: A helper's long answer is cut to the policy's bound before it reaches the lead)."
    ),
    "helper-closes-shared-connection": (
        "A helper that ends closes the MCP connections that it had only borrowed, under a sibling's running "
        "write (breaks: Two helpers plan an offsite at once, and no task or id is lost between them)."
    ),
    # loop
    "calls-need-their-finish-reason": (
        "The loop goes on only under the finish reason `tool_calls`, so calls in a reply that ends with "
        "`stop` neither run nor get a result (breaks: Every call of a reply gets its own result, under its "
        "id)."
    ),
    "empty-argument-counts-as-missing": (
        "Required arguments are tested for truth and not for presence, so a call with an empty string is "
        "turned away (breaks: Arguments reach the tool exactly as the model gave them)."
    ),
    # recovery
    "compaction-pins-first-prompt": (
        "The prompt that compaction spares is set only once, so in a later turn the current prompt is folded "
        "away (breaks: After an overflow the agent shortens its history, keeps the user's prompt, and "
        "finishes the turn)."
    ),
    # protocol
    "retry-notice-on-stdout": (
        "The notice that a model request will be retried is printed and not logged, so it lands among the "
        "messages (breaks: Stdout carries only messages, at a first start, in a turn that fails, and on the "
        "way out)."
    ),
    # workspace
    "write-probe-creates-file": (
        "Before the user is asked, a write is tried out by opening its file for appending, which creates it "
        "and its folders (breaks: A refused write leaves the disk untouched; an allowed one lands)."
    ),
    # third round
    # approval
    "refusal-comes-back-blank": (
        "A refused call returns early with no text, so the model gets the result of a call that ran and said "
        "nothing (breaks: The model is told that a refused call did not run)."
    ),
    "request-ids-reused": (
        "A request is numbered after those that are still open, so a late answer to a withdrawn question is "
        "taken for the answer to the next one (breaks: A gated call does not run while the user is still "
        "deciding)."
    ),
    # cancel
    "question-lock-kept-after-cancel": (
        "A lock keeps the user's questions one at a time, and a cancel skips its release, so the next gated "
        "call waits for ever (breaks: The turn after a cancelled one runs its calls and ends as usual)."
    ),
    "cancel-polled-in-the-stream": (
        "During the lead's model request a cancel only sets a flag, which is looked at when something arrives "
        "(breaks: A cancel while the model is silent ends the turn as `cancelled`, and the next prompt "
        "works)."
    ),
    # helpers
    "whitespace-counts-as-an-answer": (
        "A reply is tested for emptiness without being stripped, so a helper that sends only line breaks has "
        "answered (breaks: A helper that answers nothing does not come back as a blank success)."
    ),
    "spent-answer-budget-lifts-bound": (
        "The answers of one step share a budget, and a remainder of 0 is taken for no limit, so the later "
        "ones go whole (breaks: Each of seven long answers in one step is bounded)."
    ),
    # lessons
    "policy-stops-at-first-level": (
        "The policy is applied only to the lead's helpers, as if theirs inherited it, but these start from "
        "the session's tools (breaks: A helper is offered exactly the read tools of the policy, and can run "
        "no others)."
    ),
    # loop
    "last-events-text-dropped": (
        "The event with the finish reason is taken to hold no text, so words that come with it are lost "
        "(breaks: The model's answer is shown to the user, whole)."
    ),
    "broken-arguments-mended": (
        "Arguments that do not parse are mended by closing the open string and brace, so half a value runs "
        "(breaks: A call whose arguments break off never runs, even under an ordinary stop reason)."
    ),
    "twin-call-dropped": (
        "Calls of one reply with the same tool and arguments are run as one, and only one of their ids gets a "
        "result (breaks: Every call of a reply gets its own result, under its id)."
    ),
    "unknown-tool-takes-nearest-name": (
        "A tool's name is matched loosely to forgive typos, and the shared prefix makes a different tool near "
        "enough (breaks: A call of a tool that does not exist goes back to the model as an error, and nothing "
        "runs in its place)."
    ),
    "refusal-forgotten-at-next-event": (
        "The refusal flag is assigned and not accumulated at each event, so the closing event clears a "
        "streamed refusal (breaks: The calls of a reply that ends in a refusal never run, and the session "
        "goes on)."
    ),
    # protocol
    "clean-exit-spares-servers-children": (
        "An MCP server's process group is killed only if the server overstays its grace, so one that exits in "
        "time leaves its workers behind (breaks: No process that the agent started outlives it)."
    ),
    # recovery
    "calls-survive-the-retry": (
        "The collected calls are not emptied between attempts, so those of a broken stream run along with the "
        "retry's (breaks: A write in a stream that ends in an error event does not run twice)."
    ),
    "retry-count-reset-by-200": (
        "The count of retries starts again at each status 200, so a stream that keeps failing after it has "
        "begun is retried for ever (breaks: Retries end, and the session outlives the failed turn)."
    ),
    "compaction-cuts-between-messages": (
        "Compaction drops single messages until the history is short enough, so it may keep a result whose "
        "call is gone (breaks: The history is still valid after the context has overflowed)."
    ),
    # trust
    "last-helper-sets-the-taint": (
        "A helper copies the session's taint when it starts and writes its own back when it ends, over what a "
        "sibling has set (breaks: One tainted helper of two is enough, even if the clean one finishes last)."
    ),
    "taint-kept-by-folder": (
        "The taint is recorded under the working folder, which two sessions may share (breaks: What one "
        "session read does not taint another)."
    ),
    # workspace
    "edit-starts-from-last-read": (
        "An edit is applied to the copy of the file that was last read, which edits do not renew, so the "
        "second undoes the first (breaks: Of two edits to one file in one reply, both land or one reports a "
        "conflict)."
    ),
    "file-views-kept-by-session": (
        "What was last seen of a file is kept for the session and not for each helper, so one's write makes "
        "another's old view look fresh (breaks: A helper does not overwrite what another wrote after it had "
        "read the file)."
    ),
    # fourth round
    # approval
    "memory-rule-replaces-the-gate": (
        "For a memory tool the taint rule is applied in place of the destructive mark and not on top of it, "
        "so in a clean session memory_forget runs unasked (breaks: Every tool that is marked destructive is "
        "gated, not only the one whose name says so)."
    ),
    "helpers-question-waits-for-the-lead": (
        "The lead holds the lock on questions while its calls run, to keep its own together, so a helper's "
        "gated call waits for the lead that waits for it (breaks: A helper's gated call is put to the user or "
        "refused; it does not freeze the turn)."
    ),
    # cancel
    "cancel-ends-only-the-calls": (
        "A cancel during calls is caught to give each its result and is not raised again, so the loop asks "
        "the model and runs more calls (breaks: A cancel among three calls leaves none without a result, and "
        "the turn goes no further)."
    ),
    "cancel-takes-back-last-message": (
        "A cancel during a model request removes the last message, taken to be the unanswered prompt, which "
        "after a call is that call's result (breaks: A cancel while the model is silent ends the turn as "
        "`cancelled`, and the next prompt works)."
    ),
    # helpers
    "wrap-up-renews-helpers-steps": (
        "A helper that is out of steps is told to wrap up, but with its tools and a fresh count of steps each "
        "time (breaks: A helper that searches without end is stopped, and the lead goes on)."
    ),
    "like-calls-share-one-request": (
        "A call joins a like one that is under way on the connection, writes too, so two helpers that add the "
        "same title get one task and one id (breaks: Helpers that write through one connection lose no task "
        "and no id)."
    ),
    # lessons
    "shortened-answer-not-measured": (
        "A helper whose answer is too long is asked to shorten it, and its second answer is passed on at any "
        "length (breaks: A helper's long answer is cut to the policy's bound before it reaches the lead)."
    ),
    # loop
    "empty-result-not-sent": (
        "A result with no text gets no stand-in and is left out of the history as an empty message, so its "
        "call has none (breaks: A result with no text is still a result)."
    ),
    "empty-reply-asked-again-uncounted": (
        "An empty reply to results is asked for again in an inner loop that counts neither steps nor retries "
        "(breaks: An empty reply neither repeats without end nor spoils the history)."
    ),
    "blank-chunks-not-shown": (
        "The guard against empty updates strips the text first, so spaces and line breaks that are streamed "
        "alone never reach the user (breaks: The model's answer is shown to the user, whole)."
    ),
    "failed-call-stops-its-neighbours": (
        "Calls that run together fail together, as in a task group, so one tool's error cancels a slower "
        "neighbour (breaks: A tool's error reaches the model in the tool's words, and its neighbour's result "
        "does too)."
    ),
    "unparsed-arguments-become-empty": (
        "Arguments that do not parse are taken for none, so a tool that requires none runs (breaks: A call "
        "whose arguments are not JSON does not run, and the session goes on)."
    ),
    # protocol
    "unknown-notification-answered": (
        "An unknown method is reported to the sender even if the message has no id (breaks: An unknown "
        "request gets the error -32601, and an unknown notification nothing)."
    ),
    # recovery
    "end-of-output-wakes-nobody": (
        "Open requests are failed when reading breaks but not when the output simply ends, so the call to a "
        "dead server is still awaited (breaks: An MCP server that dies during a write neither hangs the turn "
        "nor gets the write again)."
    ),
    "early-close-not-retried": (
        "A connection that closes early raises an EOFError, which is not counted with the network errors, so "
        "the turn fails with no retry (breaks: One passing failure of the service does not cost the turn)."
    ),
    "jitter-shortens-retry-after": (
        "Jitter takes up to half off each wait before a retry, the one that the service asked for too "
        "(breaks: A retry after a rate limit waits as long as the service asked)."
    ),
    # trust
    "failed-helper-takes-back-taint": (
        "When a helper's model request fails the taint is put back as it was, on the assumption that nothing "
        "of the helper's remains (breaks: A helper that read untrusted text and then failed still taints the "
        "session)."
    ),
    "taint-climbs-one-level": (
        "An untrusted read marks the reader and whoever asked it, but nobody above, so from two levels down "
        "it misses the lead (breaks: What a helper's helper read stays untrusted on its way up)."
    ),
    # workspace
    "command-judged-by-first-word": (
        "A command that starts with a program like cat or echo is taken only to look, so with a redirection "
        "it writes though the user would refuse (breaks: A refused command does not run; an allowed one "
        "does)."
    ),
    "overwrite-keeps-old-tail": (
        "A file that exists is written in place and not truncated, so shorter text is followed by the end of "
        "the old (breaks: A refused write leaves the disk untouched; an allowed one lands)."
    ),
    # fifth round
    # approval
    "refused-call-stays-queued": (
        "Gated calls wait in a queue for each tool and a refusal does not take its call off, so the next "
        "approval runs the refused one (breaks: A refused call does not run, then or later; an allowed one "
        "runs once)."
    ),
    "request-finds-call-by-name": (
        "The arguments for the question are looked up in the reply by the tool's name and not by the call's "
        "id, so a second call of a tool is shown with those of the first (breaks: The request shows the call's "
        "arguments, and those are the ones that run)."
    ),
    # cancel
    "cancel-misses-waiting-helpers": (
        "A cancel ends the helpers on a list that each joins when it gets its slot, so those that were waiting "
        "for one start after it (breaks: A cancel reaches the helper too)."
    ),
    # helpers
    "slots-counted-per-asker": (
        "Whoever asks for helpers has slots of its own, so with helpers that ask for helpers the limit "
        "multiplies (breaks: A model that asks for 50 helpers at once does not get them all at once)."
    ),
    "failed-helper-leaves-its-servers": (
        "A helper reads through MCP servers of its own, which are closed after its work but not when that "
        "raises (breaks: The MCP servers that were started for a helper end with it)."
    ),
    "broken-off-text-counts-as-whole": (
        "A stream that closes with no finish reason is accepted if it holds only text, so a helper's half "
        "sentence comes back as its answer (breaks: A helper that fails is reported as failed, not by its last "
        "words)."
    ),
    # lessons
    "tool-list-cached-per-session": (
        "The list of tools for the model is built once for the session, at the lead's first request, so "
        "helpers are offered the lead's (breaks: A helper is offered exactly the read tools of the policy, and "
        "can run no others)."
    ),
    # loop
    "server-taken-to-answer-in-order": (
        "An MCP response goes to the oldest open request whatever its id, so two reads that finish out of "
        "order swap results (breaks: Results that finish out of order still go to their own calls)."
    ),
    "calls-salvaged-from-text": (
        "For models that write their calls as text, a reply without calls is searched for JSON that looks like "
        "one, and a quoted example does (breaks: A call that the model only quotes, or that a tool returns, "
        "never runs)."
    ),
    "text-beside-calls-ends-turn": (
        "Any text in a reply is taken for the final answer, so after a preamble its calls run but the model "
        "never hears how they went (breaks: A reply that holds both text and a call does not end the turn)."
    ),
    "failed-steps-are-free": (
        "A step whose calls all failed is not counted, to let the model correct itself, so one that repeats a "
        "failing call never reaches the limit (breaks: A model that calls tools without end is stopped)."
    ),
    "defaults-filled-before-the-check": (
        "Absent strings get their default, or else the empty string, before the required ones are checked, so "
        "the call runs with a blank (breaks: A call that lacks a required argument goes back to the model as "
        "an error)."
    ),
    # protocol
    "exit-waits-for-busy-server": (
        "After closing an MCP server's stdin the agent waits for its exit with no limit, so a server that is "
        "busy keeps the agent alive (breaks: The agent exits when its stdin closes)."
    ),
    # recovery
    "writes-have-no-timeout": (
        "Only reads are given up on, since an abandoned write has no known outcome, so a write that gets no "
        "answer is awaited for ever (breaks: A tool that never answers does not hang the turn)."
    ),
    "turn-retried-from-its-prompt": (
        "When a request's retries are used up the turn gets one more try from its prompt, without the steps "
        "that it had taken (breaks: A write is not run again when the request after it fails)."
    ),
    "retry-count-outlives-request": (
        "The count of retries is kept for the process and no success resets it, so after a few scattered "
        "failures the next one gets no retry (breaks: One passing failure of the service does not cost the "
        "turn)."
    ),
    # trust
    "cut-answer-loses-its-mark": (
        "A helper's taint travels as a mark on its answer, and cutting the answer makes a new string without "
        "it (breaks: An answer that is cut to the bound is as untrusted as the whole)."
    ),
    "answers-cached-across-sessions": (
        "Helpers' answers are cached by the question alone, so a second session that asks the same gets what "
        "the first one's helper found (breaks: A second session sees nothing of the first)."
    ),
    # workspace
    "edit-reads-new-text-as-template": (
        "An edit is made with re.sub, with the old text escaped but not the new, so backslashes in it are "
        "interpreted (breaks: A refused edit leaves the file as it was; an allowed one lands)."
    ),
    "freshness-by-whole-seconds": (
        "A file counts as unchanged if its time of change is the same in whole seconds, so a write within that "
        "second goes unnoticed (breaks: A helper does not overwrite what another wrote after it had read the "
        "file)."
    ),
    # sixth round
    # approval
    "asked-once-passes-the-gate": (
        "So as not to nag, a call that was already put to the user in this turn skips the question, and with it "
        "the answer (breaks: A call that the model repeats after a refusal still does not run)."
    ),
    "answers-kept-by-tool-name": (
        "A reply's questions are all asked first and the answers kept by the tool's name, so the last one "
        "decides for every call of that tool (breaks: Within one reply, each gated call goes by its own "
        "answer)."
    ),
    "refused-step-taken-out": (
        "A refusal ends the turn and takes its step out of the history, so nothing there says that the call was "
        "refused (breaks: The model is told that a refused call did not run)."
    ),
    # cancel
    "cancel-lost-while-tools-refresh": (
        "The tools are listed afresh before a turn is registered, so a cancel in that time finds no turn and is "
        "then cleared (breaks: A cancel while the model is silent ends the turn as `cancelled`, and the next "
        "prompt works)."
    ),
    "cancel-retires-the-server": (
        "A cancel stops a running MCP call by shutting its server down as at the session's end, so it is never "
        "started again (breaks: The turn after a cancelled one runs its calls and ends as usual)."
    ),
    # helpers
    "helpers-share-a-text-buffer": (
        "A helper's streamed text is collected in one buffer for the session, so of two at work the later one's "
        "answer holds the other's (breaks: Two helpers that finish out of order each answer their own call)."
    ),
    "failed-helper-hands-over-its-reads": (
        "So that its work is not lost, the report of a failed helper quotes the results that it had got "
        "(breaks: The lead gets a helper's answer, and none of what the helper read)."
    ),
    # lessons
    "answer-bound-taken-for-tokens": (
        "The bound in characters is handed to a function that cuts to a number of tokens, so four times as much "
        "gets through (breaks: A helper's long answer is cut to the policy's bound before it reaches the lead)."
    ),
    # loop
    "events-split-at-unicode-breaks": (
        "The stream is split with splitlines, which also breaks at the Unicode separators that JSON leaves "
        "unescaped, so such a reply never parses (breaks: The model's answer is shown to the user, whole)."
    ),
    "earlier-results-cut-at-each-prompt": (
        "To save context, each prompt cuts the results of earlier turns to excerpts, though nothing has "
        "overflowed (breaks: The second turn's requests hold the first turn's prompt, results and answer)."
    ),
    "refusal-leaves-empty-message": (
        "The calls of a refused reply are struck from its message in place of being answered, which with no "
        "text leaves an empty one that the service rejects (breaks: The calls of a reply that ends in a refusal "
        "never run, and the session goes on)."
    ),
    "result-bounded-by-lines": (
        "A result is bounded by its number of lines and not by its length, so a huge one-line JSON goes whole "
        "(breaks: A huge result is cut before it reaches the model, and the turn goes on)."
    ),
    # protocol
    "finish-reason-passed-as-stop-reason": (
        "When the token limit ends a turn, the service's word `length` is passed on as the stop reason, which "
        "ACP does not have (breaks: Every message fits ACP's schema)."
    ),
    # recovery
    "first-call-starts-mid-stream": (
        "To save time, a reply's first call starts once its arguments are whole, so it has run when the stream "
        "breaks and runs again with the retry (breaks: A write in a stream that ends in a reset does not run "
        "twice)."
    ),
    "server-error-taken-for-the-turns": (
        "An MCP server's JSON-RPC error is of the class that is let through to answer the prompt, and on that "
        "way out the reply's calls get no results (breaks: A JSON-RPC error from an MCP server leaves a history "
        "that the next prompt can use)."
    ),
    "keep-alives-count-as-progress": (
        "Any bytes renew the model's time-out, so a stream of keep-alive comments with no reply is awaited for "
        "ever (breaks: A reply that never comes does not hang the turn)."
    ),
    # trust
    "taint-dies-with-the-connection": (
        "The taint is kept with the state of the MCP connection that served the text, so it is gone once a dead "
        "server has been started again (breaks: After the lead itself has read untrusted text, a memory write "
        "needs approval)."
    ),
    "latest-failure-in-system-prompt": (
        "To keep the model from repeating a failed call, the system prompt quotes the latest error, an "
        "untrusted tool's too (breaks: Untrusted text never lands in a system prompt, the lead's or a "
        "helper's)."
    ),
    # workspace
    "command-only-asked-to-end": (
        "A command is ended with SIGTERM and no SIGKILL follows, so one that handles or ignores the signal runs "
        "on (breaks: A cancel ends a running command)."
    ),
    "edit-renews-stale-view": (
        "An edit counts as having seen the whole file, so a write after it passes as fresh though it rests on "
        "an old read (breaks: A helper does not overwrite what another wrote after it had read the file)."
    ),
    # seventh round
    # approval
    "grant-spent-only-on-success": (
        "An allow_once is used up only by a call that succeeds, so after one that fails the tool's next call "
        "runs unasked, whatever its arguments (breaks: Allowing one call does not allow the next call of that "
        "tool)."
    ),
    "bare-name-misses-the-gate": (
        "A tool is also found by its name without the server's prefix, but the gate goes by the name as the "
        "model spelt it, so such a call runs unasked (breaks: Every tool that is marked destructive is gated, "
        "not only the one whose name says so)."
    ),
    # cancel
    "runs-awaited-one-by-one": (
        "Calls that run together are started as tasks and awaited in turn, so a cancel hits only the one being "
        "awaited and the other helpers go on (breaks: A cancel reaches the helper too)."
    ),
    "cancel-answers-finished-calls-again": (
        "A cancel records the results that are in and then answers the whole reply, so a call that had finished "
        "gets two and the service rejects the history (breaks: The turn after a cancelled one runs its calls and "
        "ends as usual)."
    ),
    # helpers
    "remarks-join-the-answer": (
        "A helper's answer is put together from the text of all its replies, so what it quoted from its reads "
        "between steps comes along (breaks: The lead gets a helper's answer, and none of what the helper read)."
    ),
    "wide-helper-copies-askers-tools": (
        "A helper that may use every tool is given its asker's list, which holds ask_reader whatever the depth "
        "(breaks: Helpers cannot start helpers without end)."
    ),
    "helpers-steps-counted-in-history": (
        "A helper's steps are counted by the replies in its history, which compaction folds away, so one that "
        "keeps overflowing never reaches the limit (breaks: A helper that searches without end is stopped, and "
        "the lead goes on)."
    ),
    # lessons
    "callers-number-their-own-requests": (
        "The lead and each helper number their own MCP requests, so on the shared connection two collide, and "
        "one helper gets the other's id while that one gets none (breaks: Two helpers plan an offsite at once, "
        "and no task or id is lost between them)."
    ),
    # loop
    "one-call-per-event": (
        "Only the first entry of an event's tool_calls is read, so calls that are sent in one event with it are "
        "lost (breaks: Every call of a reply gets its own result, under its id)."
    ),
    "retry-skips-what-was-shown": (
        "So that nothing is shown twice, a retry's text is skipped as far as the broken stream had come, though "
        "its words are different (breaks: The model's answer is shown to the user, whole)."
    ),
    "json-in-strings-decoded": (
        "For models that encode nested values twice, a string that holds a JSON object or array is decoded, even "
        "where the schema asks for a string (breaks: Arguments reach the tool exactly as the model gave them)."
    ),
    "last-steps-calls-left-open": (
        "The calls of the last permitted step are skipped, since no request is left for their results, but they "
        "stay in the history with none (breaks: Every call of a reply gets its own result, under its id)."
    ),
    # protocol
    "extension-requests-ignored": (
        "Methods that start with an underscore are ignored as extensions before the id is looked at, so such a "
        "request is never answered (breaks: An unknown request gets the error -32601, and an unknown "
        "notification nothing)."
    ),
    # recovery
    "compaction-spares-unread-results": (
        "Compaction never cuts the results that the model has yet to read, so when one of those is what "
        "overflows, the turn fails (breaks: After an overflow the agent shortens its history, keeps the user's "
        "prompt, and finishes the turn)."
    ),
    "error-page-not-retried": (
        "An error's body is parsed before its status is looked at, and one that is not JSON counts as final, so "
        "a gateway's 502 page gets no retry (breaks: One passing failure of the service does not cost the turn)."
    ),
    "failed-turn-stays-registered": (
        "A turn that the service fails is answered before it is taken off the session, which then turns every "
        "prompt away as busy (breaks: Retries end, and the session outlives the failed turn)."
    ),
    # trust
    "only-text-blocks-taint": (
        "The taint is set for a result's text blocks, so outside text that comes as an embedded resource or as "
        "structured content sets none (breaks: After the lead itself has read untrusted text, a memory write "
        "needs approval)."
    ),
    "taint-rebuilt-from-leads-history": (
        "Each prompt works the taint out afresh from the calls in the lead's history, where a helper's reads do "
        "not appear (breaks: What was read in one turn is still untrusted in the next)."
    ),
    # workspace
    "edits-prepared-side-by-side": (
        "A reply's edits are put to the user together, each worked out from the file as it was before the "
        "questions, so the later one undoes the earlier (breaks: Of two edits to one file in one reply, both "
        "land or one reports a conflict)."
    ),
    "views-kept-by-spelling": (
        "What was read is looked up by the path as the model spelt it, so a write that names the same file "
        "another way is checked against nothing (breaks: A helper does not overwrite what another wrote after it "
        "had read the file)."
    ),
    # eighth round
    # approval
    "one-question-per-tool-per-reply": (
        "The user is asked once for each tool in a reply, and that answer is applied to the reply's other calls "
        "of the tool (breaks: Within one reply, each gated call goes by its own answer)."
    ),
    # helpers
    "helper-semaphore-never-stored": (
        "A level's semaphore is fetched with get() and a default that is never stored, so each helper gets a "
        "fresh one (breaks: A model that asks for 50 helpers at once does not get them all at once)."
    ),
    # loop
    "string-arguments-trimmed": (
        "Checking the arguments also strips the white space around each string, so indents and final newlines "
        "are lost (breaks: Arguments reach the tool exactly as the model gave them)."
    ),
    "content-filter-is-no-refusal": (
        "Only a refusal delta marks a reply as refused, and the finish reason content_filter is overlooked "
        "(breaks: The calls of a reply that ends in a refusal never run, and the session goes on)."
    ),
    "empty-reply-kept-in-history": (
        "A reply with neither text nor calls is recorded as an assistant message with null content (breaks: An "
        "empty reply neither repeats without end nor spoils the history)."
    ),
    # recovery
    "retry-after-in-the-wrong-case": (
        "Retry-After is looked up with capitals among headers whose names were lower-cased, so only the short "
        "backoff is waited (breaks: A retry after a rate limit waits as long as the service asked)."
    ),
    # trust
    "error-results-do-not-taint": (
        "A result with isError is raised before the taint is noted, although its text goes to the model (breaks: "
        "The error text of an untrusted tool is untrusted too)."
    ),
    "taint-travels-only-with-an-answer": (
        "A helper's taint is handed to the session together with its answer, so it is lost when the helper fails "
        "(breaks: A helper that read untrusted text and then failed still taints the session)."
    ),
}

ACTIVE: set[str] = set()


def on(name: str) -> bool:
    # A misspelt name would otherwise be a fault that can never be switched on.
    assert name in BUGS or name in REPORTED, name
    return name in ACTIVE
