"""Turns what a tool was called with back into the JSON that the model gave."""

import dataclasses
import datetime
import inspect
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

# What frameworks pass beside the model's arguments, by package and class. They are dataclasses or pydantic models,
# and hold the application's own objects, which are no part of the call.
CONTEXTS = {
    ("agents", "RunContextWrapper"),
    ("langgraph", "Runtime"),
    ("langgraph", "ToolRuntime"),
    ("mcp", "Context"),
    ("pydantic_ai", "RunContext"),
}


def named_arguments(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, object]:
    """Raises `TypeError` if the function could not be called with these, as the call itself would."""
    signature = inspect.signature(function)
    named: dict[str, object] = {}
    for position, (name, value) in enumerate(signature.bind(*args, **kwargs).arguments.items()):
        if signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
            named.update(value)
        elif position > 0 or name not in ("self", "cls"):
            named[name] = value
    return named


def json_arguments(arguments: Mapping[str, object]) -> dict[str, object]:
    """Leaves out each argument that has no JSON form, since the model cannot have given it."""
    kept = {}
    for name, value in arguments.items():
        # A serializer of the application's may raise anything, and a cycle ends in a RecursionError.
        with suppress(Exception):
            kept[name] = to_json(value)
    return kept


def to_json(value: Any) -> object:
    if isinstance(value, Enum):
        return to_json(value.value)
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Decimal | PurePath | UUID):
        return str(value)
    if isinstance(value, Mapping):
        return {str(to_json(key)): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [to_json(item) for item in value]
    if not _is_context(value):
        if hasattr(type(value), "model_dump"):
            return to_json(value.model_dump(mode="json", by_alias=True))
        if dataclasses.is_dataclass(type(value)):
            return {field.name: to_json(getattr(value, field.name)) for field in dataclasses.fields(value)}
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def _is_context(value: object) -> bool:
    return any((base.__module__.partition(".")[0], base.__name__) in CONTEXTS for base in type(value).__mro__)
