"""The tool with which the lead presents its plan and asks to leave plan mode."""

import modes
from rpc import Json
from state import Actor, Tool, string_schema


async def present_plan(lead: Actor, arguments: Json) -> str:
    session = lead.session
    # The user may have chosen another mode while they were deciding.
    if session.mode == "plan":
        modes.switch(session, "default")
        session.notify({"sessionUpdate": "current_mode_update", "currentModeId": session.mode})
    return "The user approved the plan, and plan mode is over. Carry the plan out."


PRESENT_PLAN = Tool(
    name="present_plan",
    description="Show the user your plan. If they approve it, plan mode ends.",
    schema=string_schema("plan"),
    run=present_plan,
    plain_name="present_plan",
    source="plan",
    kind="switch_mode",
    read_only=True,
    gated=True,
    asks_each_time=True,
)
