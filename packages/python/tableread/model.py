"""One test's view of the scripted model."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, cast

from .arguments import json_arguments
from .server import Server
from .tools import wrapped_names
from .trace import OtherRequest, TraceEntry, Verdict

Script = str | os.PathLike[str] | Mapping[str, object]
"""A file, YAML text, or the same as a dict. Text is a file's name if it is one line with a YAML or JSON ending."""

NOT_PLAYED = "The test asked for the model and gave it no script. Call model.play(...) before the agent runs."
TOO_EARLY = "The model got a request before it had a script. Call model.play(...) before the agent runs."
NO_REQUEST = (
    "The model got no request. Check that the test awaits the agent, and that its client takes the base URL from"
    " the environment or from model.url."
)


class Model:
    def __init__(self, server: Server, test: str, folder: Path) -> None:
        self._server = server
        self._test = test
        self._folder = folder
        self._has_script = False
        self.url = server.url_of(test)
        """This test's own base URL, without `/v1`. It is refused once the test has ended."""
        variables: dict[str, str | None] = self._control("environment")["variables"]
        self.env = {name: value for name, value in variables.items() if value is not None}
        """The model's variables, with this test's URL in them."""

    def play(self, script: Script, /, **params: object) -> None:
        """Loads a script and empties the trace. A file is relative to the test's. An earlier script must pass first."""
        __tracebackhide__ = True
        if self._has_script:
            self.verify()
        else:
            trace = self._control("trace")
            if trace["requests"] or trace["others"]:
                raise AssertionError(TOO_EARLY)
        self._control("load", {**self._source(script), "params": params})
        self._has_script = True

    def allow(self, tool: str, args: Mapping[str, object] | None = None) -> Literal[True]:
        """Notes that the user allows a call that the model has proposed. `args` tell calls of one tool apart."""
        __tracebackhide__ = True
        self._note_answer(tool, args, allowed=True)
        return True

    def refuse(self, tool: str, args: Mapping[str, object] | None = None) -> Literal[False]:
        """Notes that the user refuses a call that the model has proposed. `args` tell calls of one tool apart."""
        __tracebackhide__ = True
        self._note_answer(tool, args, allowed=False)
        return False

    def trace(self) -> list[TraceEntry]:
        """The requests so far, oldest first."""
        return cast("list[TraceEntry]", self._control("trace")["requests"])

    def other_requests(self) -> list[OtherRequest]:
        """Those that play no step, such as requests for embeddings, oldest first."""
        return cast("list[OtherRequest]", self._control("trace")["others"])

    def verdict(self) -> Verdict:
        """The kit's judgement of the requests so far."""
        self._control("wrapped", {"tools": sorted(wrapped_names)})
        return cast(Verdict, self._control("verdict"))

    def shortfall(self) -> str | None:
        """Why the test would fail if it ended now."""
        if not self._has_script:
            return NOT_PLAYED
        verdict = self.verdict()
        if verdict["verdict"] == "pass":
            return None
        return verdict["report"] if self.trace() else f"{NO_REQUEST}\n\n{verdict['report']}"

    def verify(self) -> None:
        """Fails with the kit's report unless the verdict is `pass`."""
        __tracebackhide__ = True
        if report := self.shortfall():
            raise AssertionError(report)

    def transcript(self) -> str:
        """Text for a snapshot. It verifies first, so that no failure becomes the expected text."""
        __tracebackhide__ = True
        self.verify()
        return self.verdict()["transcript"] or ""

    def _control(self, route: str, body: object = None) -> Any:
        __tracebackhide__ = True
        return self._server.control(route, body, test=self._test)

    def _note_answer(self, tool: str, args: Mapping[str, object] | None, *, allowed: bool) -> None:
        __tracebackhide__ = True
        answer: dict[str, object] = {"tool": tool, "allowed": allowed}
        if args is not None:
            answer["args"] = json_arguments(args)
        self._control("approval", answer)

    def _source(self, script: Script) -> dict[str, str]:
        if isinstance(script, Mapping):
            return {"script": json.dumps(dict(script), ensure_ascii=False, indent=2)}
        if isinstance(script, str) and ("\n" in script or not script.endswith((".yaml", ".yml", ".json"))):
            return {"script": script}
        return {"file": str(self._folder / script)}
