"""Lets the kit see and play an agent's own tools. Production code imports this, so it loads and does little."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

Tool = TypeVar("Tool", bound=Callable[..., Any])

wrapped_names: set[str] = set()
"""The tools that have been wrapped in this process."""


@overload
def wrap(function: Tool, /, *, name: str | None = None) -> Tool: ...
@overload
def wrap(*, name: str | None = None) -> Callable[[Tool], Tool]: ...
def wrap(function: Tool | None = None, /, *, name: str | None = None) -> Tool | Callable[[Tool], Tool]:
    """Tells the kit of each call just before the body runs, and lets it answer in the body's place.

    `name` is the tool's name as the model is offered it, by default the function's. Without `TABLEREAD_URL`, a call
    just runs the function.
    """
    if function is None:
        return functools.partial(wrap, name=name)
    if not callable(function):
        raise TypeError(f"wrap takes a function, not {function!r}. Put it directly above `def`, with any name as name=")
    tool = name or getattr(function, "__name__", None)
    if tool is None:
        raise TypeError(f"{function!r} has no name, so wrap needs name=")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(f"{tool} is a generator, and wrap needs a function that returns its result")

    is_async = inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)
    wrapper = _async_wrapper(tool, function) if is_async else _sync_wrapper(tool, function)
    wrapped_names.add(tool)
    return cast(Tool, functools.wraps(function)(wrapper))


def _sync_wrapper(tool: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not (url := os.environ.get("TABLEREAD_URL")):
            return function(*args, **kwargs)
        from .tool_calls import run_sync

        return run_sync(url, tool, function, args, kwargs)

    return wrapper


def _async_wrapper(tool: str, function: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not (url := os.environ.get("TABLEREAD_URL")):
            return await function(*args, **kwargs)
        from .tool_calls import run_async

        return await run_async(url, tool, function, args, kwargs)

    return wrapper
