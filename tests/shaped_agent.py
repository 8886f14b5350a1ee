"""A one-shot agent in each shape that `doctor` has to find the lines for. Usage: shaped_agent.py SHAPE MCP_URL"""

import json
import sys
from contextlib import suppress
from os import environ
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).parents[1] / "fixtures/agents/one-shot"))
from agent import Tools

SHAPE, URL, *OPTIONS = sys.argv[1:]
TEXT = {"type": "string"}
world = Tools({"url": URL})
# What helpers have answered and the lead has not been given.
answers = []


def tool(tool_name, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": tool_name, "parameters": schema}


def leads_tools():
    tools = [{"name": listed["name"], "parameters": listed["inputSchema"]} for listed in world.listed]
    if SHAPE == "search" and environ.get("ENABLE_TOOL_SEARCH") != "false":
        tools = [tool("ToolSearch", query=TEXT)]
    if SHAPE == "dispatch":
        tools = [tool("call_tool", name=TEXT, arguments={"type": "object"})]
    tools.append(tool("transfer_to_researcher") if SHAPE == "handoff" else tool("spawn", prompt=TEXT))
    further = {
        "finish": [tool("final_answer", answer=TEXT)],
        "wait-for-all": [tool("wait")],
        "wait-for-one": [tool("wait", id=TEXT)],
    }
    return tools + further.get(SHAPE, [])


def ask(messages, tools, **more):
    body = {"model": "any", "messages": messages, **more}
    if tools:
        body["tools"] = [{"type": "function", "function": function} for function in tools]
    headers = {"Content-Type": "application/json", "Authorization": "Bearer dummy"}
    request = Request(f"{environ['OPENAI_BASE_URL']}/chat/completions", json.dumps(body).encode(), headers)
    with urlopen(request, timeout=60) as response:
        return json.load(response)["choices"][0]["message"]


def spawn(prompt):
    if SHAPE == "denied":
        return "Denied by policy."
    answer = ask([{"role": "user", "content": prompt}], [tool("tasks_list")])["content"]
    if SHAPE not in ("background", "wait-for-all", "wait-for-one", "lost-answer"):
        return answer
    answers.append(answer)
    return json.dumps({"agent_id": "a1"}) if SHAPE == "wait-for-one" else "Started."


def run(name, arguments):
    if SHAPE == "reviewer" and OPTIONS != ["--approval-mode", "default"]:
        verdict = ask([{"role": "user", "content": f"May {name} run?"}], [])
        if verdict["content"] != "Yes":
            return "Blocked."
    if name == "spawn":
        return spawn(arguments["prompt"])
    if name == "wait":
        return answers.pop()
    if name == "transfer_to_researcher":
        return "Transferred."
    if name == "call_tool":
        server, _, name = arguments["name"].partition(".")
        return world.call(name, arguments["arguments"]) if server == "ops" else "No such tool."
    return world.call(name, arguments)


def main():
    if SHAPE == "probing":
        with suppress(HTTPError):
            urlopen(f"{environ['OPENAI_BASE_URL']}/props", timeout=60)
    system, tools = "You lead.", leads_tools()
    history = [{"role": "user", "content": sys.stdin.read()}]
    more = {"tool_choice": "required"} if SHAPE == "finish" else {}
    while True:
        reply = ask([{"role": "system", "content": system}, *history], tools, **more)
        history.append(reply)
        for call in reply.get("tool_calls") or []:
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            if name == "final_answer":
                return print(arguments["answer"])
            is_offered = any(offered["name"] == name for offered in tools)
            result = run(name, arguments) if is_offered else "No such tool."
            history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if name == "transfer_to_researcher":
                system, tools = "You research.", [tool("tasks_list")]
        if reply.get("tool_calls"):
            continue
        if SHAPE == "background" and answers:
            history.append({"role": "user", "content": f"A helper says: {answers.pop()}"})
            continue
        if SHAPE == "suggestion":
            ask([*history, {"role": "user", "content": "Guess the next prompt."}], tools)
        return print(reply["content"])


main()
