"""Frameworks make the same tool of a wrapped function, and the context that they pass stays behind."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

import agents
import langchain.agents
import langchain.tools
import pydantic_ai
import pytest
from pydantic import BaseModel, Field
from tableread import Model, tool_calls, wrap


class Reader(BaseModel):
    name: str


def lend(title: Annotated[str, Field(min_length=1)], to: Reader, days: int = 7) -> str:
    """Lend a book.

    Args:
        title: What is on its spine.
        to: Who borrows it.
        days: For how long.
    """
    return f"{to.name} has {title} for {days} days."


def on_openai_agents(function: Callable[..., Any]) -> object:
    tool = agents.function_tool(function)
    return tool.name, tool.description, tool.params_json_schema


def on_langchain(function: Callable[..., Any]) -> object:
    tool = langchain.tools.tool(function, parse_docstring=True)
    return tool.name, tool.description, tool.args


def on_pydantic_ai(function: Callable[..., Any]) -> object:
    return pydantic_ai.Tool(function).tool_def


@pytest.mark.parametrize("describe", [on_openai_agents, on_langchain, on_pydantic_ai])
def test_the_schema_is_the_same(describe: Callable[[Callable[..., Any]], object]) -> None:
    assert describe(wrap(lend)) == describe(lend)
    assert "What is on its spine." in str(describe(wrap(lend)))


async def run_openai_agents() -> None:
    @agents.function_tool
    @wrap
    def renew(context: agents.RunContextWrapper[str], title: str) -> str:
        return f"{context.context} renewed {title}."

    await agents.Runner.run(agents.Agent(name="desk", tools=[renew]), "Hi.", context="Ada")


async def run_langchain() -> None:
    @langchain.tools.tool(description="Renew a loan.")
    @wrap
    async def renew(title: str, runtime: langchain.tools.ToolRuntime[Reader, Any]) -> str:
        return f"{runtime.context.name} renewed {title}."

    desk = langchain.agents.create_agent("openai:m", [renew], context_schema=Reader)
    await desk.ainvoke({"messages": [{"role": "user", "content": "Hi."}]}, context=Reader(name="Ada"))


async def run_pydantic_ai() -> None:
    desk = pydantic_ai.Agent("openai-chat:m", deps_type=str)

    @desk.tool
    @wrap
    async def renew(context: pydantic_ai.RunContext[str], title: str) -> str:
        return f"{context.deps} renewed {title}."

    await desk.run("Hi.", deps="Ada")


@pytest.mark.asyncio
@pytest.mark.parametrize("run", [run_openai_agents, run_langchain, run_pydantic_ai])
async def test_the_context_reaches_the_body_and_not_the_kit(
    model: Model, run: Callable[[], Any], monkeypatch: pytest.MonkeyPatch
) -> None:
    sent = []
    request = tool_calls.ToolRoute._request

    def note_request(route: tool_calls.ToolRoute, message: dict[str, Any]) -> bytes:
        sent.append(message)
        return request(route, message)

    monkeypatch.setattr(tool_calls.ToolRoute, "_request", note_request)
    model.play("""
        model: {lead: [call: {renew: {title: Emma}}, say: Done.]}
        expect: [ran: {renew: 1}, failed: {renew: 0}, result: {of: renew, text: {holds: Ada renewed Emma.}}]
    """)
    await run()
    assert sent[0] == {"tool": "renew", "args": {"title": "Emma"}}
