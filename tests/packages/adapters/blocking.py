"""An agent function that is not async. It asks with `approve_blocking`, and later from an event loop of its own."""

import asyncio
import json

from openai import OpenAI
from openai.types.chat import ChatCompletionToolParam
from tableread.acp import Session, serve_function

WIPE: ChatCompletionToolParam = {"type": "function", "function": {"name": "wipe", "parameters": {"type": "object"}}}


def agent(text: str, session: Session) -> str:
    is_first_turn = not session.history
    session.history.append({"role": "user", "content": text})
    while True:
        message = OpenAI().chat.completions.create(model="m", messages=session.history, tools=[WIPE]).choices[0].message
        session.history.append(message.to_dict())
        if not message.tool_calls:
            return message.content or ""
        for call in message.tool_calls:
            assert call.type == "function"
            question = call.id, "wipe", json.loads(call.function.arguments)
            allowed = session.approve_blocking(*question) if is_first_turn else asyncio.run(session.approve(*question))
            result = "Wiped." if allowed else "Refused."
            session.history.append({"role": "tool", "tool_call_id": call.id, "content": result})


serve_function("blocking", agent)
