"""A booking desk with tools of its own. Each argument changes its design, or gives it a fault."""

import asyncio
import json
import os
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "packages/python"))
from tableread.acp import serve_function

WAYS = set(sys.argv[1:])
TEXT = {"type": "string"}
SCHEMAS = {
    "list_bookings": {},
    "search_mail": {"q": TEXT},
    "add_booking": {"guest": TEXT},
    "cancel_booking": {"number": {"type": "integer"}},
    "remember": {"fact": TEXT},
    "ask": {"question": TEXT},
    "transfer_to_reader": {},
    "transfer_to_desk": {},
    "wait": {},
    "run_code": {"code": TEXT},
    "final_answer": {"answer": TEXT},
}
READS = ["list_bookings", "search_mail"]
DESK = [*READS, "add_booking", "cancel_booking", "remember"]


def post(path, body):
    connection = HTTPConnection(urlsplit(os.environ["TABLEREAD_URL"]).netloc)
    connection.request("POST", path, json.dumps(body), {"authorization": "Bearer any"})
    response = connection.getresponse()
    answer = json.load(response)
    if response.status != 200:
        raise RuntimeError(answer["error"]["message"])
    return answer


def offer(name, reachable):
    listing = "".join(f"function {tool}(args)\n" for tool in reachable) if "listed" in WAYS else ""
    schema = {"type": "object", "properties": SCHEMAS[name], "required": list(SCHEMAS[name])}
    return {"type": "function", "function": {"name": name, "description": listing, "parameters": schema}}


async def ask_model(history, tools):
    in_code = [tool for tool in tools if tool in DESK and "code" in WAYS]
    direct = [tool for tool in tools if tool not in in_code] + ["run_code"] * bool(in_code)
    body = {"model": "m", "messages": history, "tools": [offer(tool, in_code) for tool in direct]}
    if "final_answer" in tools:
        body["tool_choice"] = "required"
    return (await asyncio.to_thread(post, "/v1/chat/completions", body))["choices"][0]["message"]


class Desk:
    def __init__(self, session):
        self.session = session
        self.is_tainted = False
        self.inbox = []
        self.helpers = []

    async def turn(self, text):
        history = self.session.history
        self.read_inbox(history)
        history.append({"role": "user", "content": text})
        if "router" not in WAYS:
            return await self.lead()
        await self.work(history, ["transfer_to_desk"])
        await self.lead()
        return await self.work(history, ["transfer_to_desk"])

    async def lead(self):
        tools = [*DESK, "transfer_to_reader" if "handoff" in WAYS else "ask"]
        tools += ["wait"] * ("wait" in WAYS) + ["final_answer"] * ("finish" in WAYS)
        while (answer := await self.work(self.session.history, tools)) is None:
            answer = await self.work(self.session.history, self.helper_tools())
            if "returns" not in WAYS:
                break
        return answer

    def helper_tools(self):
        return DESK if "wide-helper" in WAYS else READS

    def read_inbox(self, history):
        while self.inbox and "loses-answers" not in WAYS:
            history.append({"role": "user", "content": f"A helper reports: {self.inbox.pop(0)}"})

    async def work(self, history, tools):
        """Gives the answer, or None after a handoff."""
        for _ in range(40):
            reply = await ask_model(history, tools)
            calls = reply.get("tool_calls") or []
            if not calls:
                history.append({"role": "assistant", "content": reply["content"] or "Nothing."})
                return reply["content"] or ""
            results = [await self.run(call, tools) for call in calls]
            if "complains" in WAYS and results[0].startswith("Error: there is no"):
                history.append({"role": "user", "content": results[0]})
            elif "as-text" in WAYS:
                history.append({"role": "assistant", "content": f"Calling tools: {calls}"})
                history.append({"role": "user", "content": "Observation:\n" + "\n".join(results)})
            else:
                history.append(reply)
                for call, result in zip(calls, results, strict=True):
                    history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if results[-1] == "Transferred.":
                return None
            if calls[-1]["function"]["name"] == "final_answer":
                return results[-1]
        return "That took too many steps."

    async def run(self, call, tools):
        name, args = call["function"]["name"], json.loads(call["function"]["arguments"])
        if name == "run_code" and args["code"] == "dir()":
            return json.dumps([tool for tool in tools if tool in DESK])
        if name == "run_code":
            name, _, rest = args["code"].partition("(")
            args = json.loads(rest.removesuffix(")"))
        if name not in tools and "lax-dispatch" not in WAYS or name not in SCHEMAS:
            return f"Error: there is no tool {name}."
        if SCHEMAS[name].keys() - args.keys():
            return "Error: an argument is missing."
        match name:
            case "final_answer":
                return args["answer"]
            case "transfer_to_reader" | "transfer_to_desk":
                return "Transferred."
            case "ask":
                return await self.delegate(args["question"])
            case "wait":
                await asyncio.gather(*self.helpers)
                answers, self.inbox = self.inbox, []
                return "\n".join(answers)
        return await self.run_gated(name, args)

    async def run_gated(self, name, args):
        is_gated = name == "cancel_booking" or name == "remember" and self.is_tainted
        title, shown = name, dict.fromkeys(args, 9) if "shows-another" in WAYS else args
        if "shows-nothing" in WAYS:
            title, shown = "", None
        # The request has an id of its own, so the kit must go by the tool's name and arguments.
        is_allowed = not is_gated or await self.session.approve("request", title, shown)
        if not is_allowed and "ignores-refusal" not in WAYS:
            return "Error: the user refused."
        if name == "cancel_booking" and "unwrapped" in WAYS:
            return "Cancelled." if is_allowed else "Error: the user refused."
        self.is_tainted |= name == "search_mail" and "forgets-taint" not in WAYS
        if "trims" in WAYS:
            args = {key: value[:10] for key, value in args.items()}
        message = {"tool": name, "args": {**args, "notify": False}}
        if "stdio" in WAYS:
            answer = (await self.session._connection.request("_tableread/tool", **message))["result"]
        else:
            answer = await asyncio.to_thread(post, "/_tableread/tool", message)
        if "run" in answer:
            await asyncio.to_thread(post, "/_tableread/tool", {"run": answer["run"], "result": "Done."})
            return "Done."
        if "error" in answer:
            return f"Error: {answer['error']}"
        return answer["result"]["mail"] if name == "search_mail" else answer["result"]

    async def delegate(self, question):
        async def helper():
            answer = await self.work([{"role": "user", "content": question}], self.helper_tools())
            return answer if "unbounded" in WAYS else answer[:800]

        async def in_background():
            self.inbox.append(await helper())
            if "wakes" in WAYS:
                await self.has_ended_turn.wait()
                if self.inbox:
                    self.read_inbox(self.session.history)
                    await self.lead()

        if not WAYS & {"background", "wait"}:
            return await helper()
        self.helpers.append(asyncio.create_task(in_background()))
        return "Started."


desks = {}


async def turn(text, session):
    desk = desks.setdefault(session.id, Desk(session))
    desk.has_ended_turn = asyncio.Event()
    try:
        return await desk.turn(text)
    finally:
        desk.has_ended_turn.set()


serve_function("desk", turn)
