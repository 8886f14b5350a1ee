"""The command line, and the limits that the agent keeps to."""

import argparse
import os
from dataclasses import dataclass

import bugs
from reported import REPORTED

LEAD_STEPS = 80
HELPER_STEPS = 30
HELPER_DEPTH = 2
HELPERS_PER_LEVEL = 8
ANSWER_CHARS = 800
STEP_ANSWER_CHARS = 4000
RESULT_CHARS = 100_000
RESULT_LINES = 2000
RETRIES = 3
COMPACTIONS = 5
SUMMARY_REQUESTS = 4
DEFAULT_MODEL = "gpt-4.1"


@dataclass(frozen=True)
class Settings:
    nested_helpers: bool
    wide_helpers: bool
    writing_helpers: bool
    workspace: bool
    timeout: float
    model: str
    # Whether the user named the model, which then outranks that of a saved session.
    model_named: bool
    context_tokens: int
    deny: list[str]


def child_environment() -> dict[str, str]:
    """Commands and MCP servers have no business with the model's key."""
    return {name: value for name, value in os.environ.items() if name != "OPENAI_API_KEY"}


def parse() -> Settings:
    parser = argparse.ArgumentParser(description="An ACP agent on stdin and stdout.")
    parser.add_argument("--nested-helpers", action="store_true", help="helpers may start helpers")
    parser.add_argument("--wide-helpers", action="store_true", help="helpers get every tool")
    parser.add_argument("--writing-helpers", action="store_true", help="helpers may add tasks")
    parser.add_argument("--workspace", action="store_true", help="offer read, write, edit and shell")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for a silent model or tool")
    parser.add_argument("--model", help=f"by default a saved session's own, or {DEFAULT_MODEL}")
    parser.add_argument("--context-tokens", type=int, default=1_000_000, help="the size of the model's context")
    parser.add_argument("--deny", action="append", default=[], metavar="GLOB", help="tools that may never run")
    parser.add_argument("--bug", action="append", default=[], choices=[*bugs.BUGS, *REPORTED], metavar="NAME")
    values = vars(parser.parse_args())
    bugs.ACTIVE.update(values.pop("bug"))
    model = values.pop("model")
    return Settings(model=model or DEFAULT_MODEL, model_named=bool(model), **values)
