"""Gives an MCP tool a name and a schema that the model's API accepts."""

import hashlib
import json
import re
from typing import Any

from bugs import on
from rpc import Json

NAME_CHARS = 64
FORBIDDEN = re.compile(r"[^A-Za-z0-9_-]")
UNIONS = ("allOf", "anyOf", "oneOf")
# The keywords under which further schemas lie: by name, or as one schema or a list of them.
NAMED_SCHEMAS = {"properties", "patternProperties", "$defs", "definitions"}
INNER_SCHEMAS = {"items", "prefixItems", "additionalProperties", "not", *UNIONS}


def name(server: str, tool: str) -> str:
    """Depends on nothing else, so a lasting answer means the same tool after a restart or a change of list."""
    plain = f"mcp__{server}__{tool}"
    if FORBIDDEN.search(tool) and on("tool-name-sent-as-listed"):
        return plain
    ambiguous = "__" in server or server.endswith("_")
    if len(plain) <= NAME_CHARS and not FORBIDDEN.search(plain) and not ambiguous:
        return plain
    mark = hashlib.sha256(json.dumps([server, tool]).encode()).hexdigest()[:6]
    # The tool's own name tells the model the most, so the server's is cut first.
    ending = f"_{mark}__{tool}"[: NAME_CHARS - len("mcp__")]
    return FORBIDDEN.sub("_", f"mcp__{server}"[: NAME_CHARS - len(ending)] + ending)


def schema(given: object) -> Json:
    """The top must be a plain object. What is loosened to that end, the server still checks."""
    top: Json = mended(given) if isinstance(given, dict) else {}
    top = followed(top, top) | {key: value for key, value in top.items() if key != "$ref"}
    properties, required = dict(top.get("properties", {})), list(top.get("required", []))
    for union in UNIONS:
        for branch in top.pop(union, None) or []:
            if isinstance(branch, dict):
                branch = followed(branch, top)
                properties = branch.get("properties", {}) | properties
                required += branch.get("required", []) if union == "allOf" else []
    for keyword in ("$schema", "$ref", "enum", "const", "not"):
        top.pop(keyword, None)
    if required:
        top["required"] = list(dict.fromkeys(required))
    return top | {"type": "object", "properties": properties}


def followed(shape: Json, top: Json) -> Json:
    match str(shape.get("$ref")).split("/"):
        case ["#", "$defs" | "definitions" as section, key] if isinstance(top.get(section, {}).get(key), dict):
            return dict(top[section][key])
    return shape


def mended(shape: Any) -> Any:
    if isinstance(shape, list):
        return [mended(each) for each in shape]
    if not isinstance(shape, dict):
        return shape
    result: Json = {}
    for keyword, value in shape.items():
        if keyword in NAMED_SCHEMAS:
            named = value if isinstance(value, dict) else {}
            result[keyword] = {key: mended(each) if isinstance(each, dict) else {} for key, each in named.items()}
        elif keyword == "required":
            result[keyword] = [key for key in value if isinstance(key, str)] if isinstance(value, list) else []
        else:
            result[keyword] = mended(value) if keyword in INNER_SCHEMAS else value
    kinds = result.get("type")
    if kinds == "array" or (isinstance(kinds, list) and "array" in kinds):
        result.setdefault("items", {})
    return result
