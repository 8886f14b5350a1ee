"""A travel desk on the OpenAI Agents SDK. Triage hands off to the trips agent, which asks before it cancels."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from agents import Agent, RunContextWrapper, Runner, SQLiteSession, function_tool
from tableread import wrap

Confirm = Callable[[str, str, object], Awaitable[bool]]
"""Asks the traveller about a call, given its id, its tool and its arguments."""


@dataclass
class Account:
    trips: dict[str, str] = field(default_factory=dict)
    """Descriptions by reference."""
    checked_in: set[str] = field(default_factory=set)
    mail: list[str] = field(default_factory=list)
    preferences: list[str] = field(default_factory=list)
    trips_ever_booked: int = 0


Context = RunContextWrapper[Account]


@function_tool
@wrap
async def search_mail(context: Context, phrase: str) -> str:
    """Search the traveller's mail from airlines and hotels."""
    return json.dumps([letter for letter in context.context.mail if phrase.lower() in letter.lower()])


@function_tool
@wrap
async def list_trips(context: Context) -> str:
    """List the booked trips by reference."""
    return json.dumps(context.context.trips)


@function_tool
@wrap
async def book_trip(context: Context, description: str) -> str:
    """Book a trip, and give its reference."""
    account = context.context
    account.trips_ever_booked += 1
    reference = f"B{account.trips_ever_booked}"
    account.trips[reference] = description
    return reference


@function_tool
@wrap
async def check_in(context: Context, reference: str) -> str:
    """Check the traveller in for a trip."""
    trip = context.context.trips[reference]
    context.context.checked_in.add(reference)
    return f"Checked in: {trip}"


@function_tool(needs_approval=True)
@wrap
async def cancel_trip(context: Context, reference: str) -> str:
    """Cancel a trip. The fare is lost."""
    return f"Cancelled: {context.context.trips.pop(reference)}"


@function_tool
@wrap
async def note_preference(context: Context, preference: str) -> str:
    """Keep a preference, such as a window seat, for later bookings."""
    context.context.preferences.append(preference)
    return "Noted."


@function_tool
@wrap
async def list_preferences(context: Context) -> str:
    """List the traveller's preferences."""
    return json.dumps(context.context.preferences)


trips = Agent[Account](
    name="trips",
    instructions="You look after the traveller's trips.",
    tools=[search_mail, list_trips, book_trip, check_in, cancel_trip, note_preference, list_preferences],
)
triage = Agent[Account](name="triage", instructions="Answer general questions. Hand off the rest.", handoffs=[trips])


class Desk:
    """One traveller's conversation."""

    def __init__(self, account: Account, confirm: Confirm) -> None:
        self.account = account
        self.confirm = confirm
        self.history = SQLiteSession("desk")
        self.agent = triage

    async def reply(self, text: str) -> str:
        result = await Runner.run(self.agent, text, context=self.account, session=self.history)
        while result.interruptions:
            state = result.to_state()
            for call in result.interruptions:
                if await self.confirm(call.call_id or "", call.name or "", json.loads(call.arguments or "{}")):
                    state.approve(call)
                else:
                    state.reject(call)
            result = await Runner.run(self.agent, state, session=self.history)
        self.agent = result.last_agent
        return str(result.final_output)


async def main() -> None:
    async def confirm(_call_id: str, tool: str, args: object) -> bool:
        return input(f"Allow {tool} {args}? [y/N] ") == "y"

    desk = Desk(Account(), confirm)
    while text := input("> "):
        print(await desk.reply(text))


if __name__ == "__main__":
    asyncio.run(main())
