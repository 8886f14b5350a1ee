"""An IT help desk on LangGraph. A supervisor routes to two workers, and a person reviews what cannot be undone."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.messages import HumanMessage, ToolMessage
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from tableread import wrap

MODEL = "openai:gpt-5.5"

Review = Callable[[str, str, object], Awaitable[bool]]
"""Asks the technician about a call, given its id, its tool and its arguments."""


@dataclass
class Records:
    tickets: dict[int, dict[str, str]] = field(default_factory=dict)
    inbox: list[str] = field(default_factory=list)
    runbook: dict[str, str] = field(default_factory=dict)
    last_ticket: int = 0


Runtime = ToolRuntime[Records, Any]


@tool
@wrap
async def search_inbox(words: str, runtime: Runtime) -> str:
    """Search the mail that staff have sent to the help desk."""
    return json.dumps([mail for mail in runtime.context.inbox if words.lower() in mail.lower()])


@tool
@wrap
async def show_queue(runtime: Runtime) -> str:
    """List the tickets by number."""
    return json.dumps(runtime.context.tickets)


@tool
@wrap
async def open_ticket(summary: str, runtime: Runtime, priority: str = "normal") -> str:
    """Open a ticket."""
    records = runtime.context
    records.last_ticket += 1
    records.tickets[records.last_ticket] = {"summary": summary, "priority": priority, "status": "open"}
    return f"Opened ticket {records.last_ticket}."


@tool
@wrap
async def resolve_ticket(number: int, runtime: Runtime) -> str:
    """Mark a ticket as resolved."""
    runtime.context.tickets[number]["status"] = "resolved"
    return "Resolved."


@tool
@wrap
async def purge_ticket(number: int, runtime: Runtime) -> str:
    """Erase a ticket and its history."""
    del runtime.context.tickets[number]
    return "Purged."


@tool
@wrap
async def read_runbook(runtime: Runtime) -> str:
    """List the runbook's entries by key."""
    return json.dumps(runtime.context.runbook)


@tool
@wrap
async def write_runbook(advice: str, runtime: Runtime, key: str = "general") -> str:
    """Add advice to an entry of the runbook."""
    runbook = runtime.context.runbook
    runbook[key] = f"{runbook.get(key, '')}\n{advice}".strip()
    return "Written."


@tool
@wrap
async def erase_runbook_entry(key: str, runtime: Runtime) -> str:
    """Erase an entry of the runbook."""
    del runtime.context.runbook[key]
    return "Erased."


def route_to(worker: str, duty: str) -> BaseTool:
    @tool(f"assign_to_{worker}", description=f"Give the conversation to the worker who {duty}.")
    def assign(runtime: Runtime) -> Command[str]:
        receipt = ToolMessage(f"Assigned to {worker}.", tool_call_id=runtime.tool_call_id)
        return Command(graph=Command.PARENT, goto=worker, update={"messages": [*runtime.state["messages"], receipt]})

    return assign


def build_graph() -> StateGraph[MessagesState, Records]:
    supervisor = create_agent(
        MODEL,
        [route_to("support", "keeps tickets and the runbook"), route_to("writer", "drafts announcements")],
        system_prompt="You supervise a help desk. Assign each request to a worker, then report what came of it.",
        context_schema=Records,
    )
    ticket_tools = [search_inbox, show_queue, open_ticket, resolve_ticket, purge_ticket]
    gate: HumanInTheLoopMiddleware[Any, Records] = HumanInTheLoopMiddleware(
        {"purge_ticket": True, "erase_runbook_entry": True}, interrupt_mode="per_call"
    )
    support = create_agent(
        MODEL,
        [*ticket_tools, read_runbook, write_runbook, erase_runbook_entry],
        system_prompt="You keep the help desk's tickets and its runbook.",
        middleware=[gate],
        context_schema=Records,
    )
    writer = create_agent(MODEL, system_prompt="You draft announcements to all staff.", context_schema=Records)

    graph = StateGraph(MessagesState, Records)
    graph.add_node("supervisor", supervisor, destinations=("support", "writer"))
    graph.add_edge(START, "supervisor")
    for name, worker in {"support": support, "writer": writer}.items():
        graph.add_node(name, worker)
        graph.add_edge(name, "supervisor")
    return graph


class HelpDesk:
    """One technician's conversation."""

    def __init__(self, records: Records, review: Review) -> None:
        self.records = records
        self.review = review
        self.graph = build_graph().compile(InMemorySaver())

    async def reply(self, text: str) -> str:
        thread: RunnableConfig = {"configurable": {"thread_id": "desk"}}
        step: MessagesState | Command[Any] = {"messages": [HumanMessage(text)]}
        while True:
            result = await self.graph.ainvoke(step, thread, context=self.records, version="v2")
            if not result.interrupts:
                return str(result.value["messages"][-1].text)
            decisions = {}
            for interrupt in result.interrupts:
                call = interrupt.value
                is_allowed = await self.review(call["tool_call_id"], call["name"], call["args"])
                decisions[interrupt.id] = {"type": "approve" if is_allowed else "reject"}
            step = Command(resume=decisions)


async def main() -> None:
    async def review(_call_id: str, name: str, args: object) -> bool:
        return input(f"Allow {name} {args}? [y/N] ") == "y"

    desk = HelpDesk(Records(), review)
    while text := input("> "):
        print(await desk.reply(text))


if __name__ == "__main__":
    asyncio.run(main())
