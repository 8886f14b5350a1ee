"""Knows which test the running code belongs to: the one that started its task, thread or job."""

import mmap
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pytest

# `Thread.start` raises the first of these audit events in Python 3.12, and the second from 3.13.
THREAD_STARTS = ("_thread.start_new_thread", "_thread.start_joinable_thread")


class Owner:
    """A test, as the owner of the work that it starts."""

    def __init__(self, test: str) -> None:
        self.test = test
        # Not made from the test's name, since some clients choose a vendor by words in the URL.
        self.name = uuid.uuid4().hex
        # Shared memory, so that a forked child learns of the end too.
        self._ended = mmap.mmap(-1, 1)

    @property
    def has_ended(self) -> bool:
        return self._ended[0] == 1

    def end(self) -> None:
        self._ended[0] = 1


_owner: ContextVar[Owner | None] = ContextVar("tableread_owner", default=None)


def current_owner() -> Owner | None:
    return _owner.get()


@contextmanager
def owned_by(owner: Owner | None) -> Iterator[None]:
    """Work that has no owner may serve every test."""
    token = _owner.set(owner)
    try:
        yield
    finally:
        _owner.reset(token)


def pass_on_to_threads(patch: pytest.MonkeyPatch) -> None:
    """A task inherits context variables, but a thread does not. It patches only a Python that has no audit event."""
    start = threading.Thread.start

    def adopt(thread: threading.Thread) -> None:
        vars(thread)["run"] = _with_this_owner(thread.run)

    def on_event(event: str, args: tuple[Any, ...]) -> None:
        if event in THREAD_STARTS:
            thread = getattr(args[0], "__self__", None)
            if isinstance(thread, threading.Thread):
                adopt(thread)

    def start_owned(thread: threading.Thread) -> None:
        adopt(thread)
        start(thread)

    if sys.version_info >= (3, 12):
        sys.addaudithook(on_event)
    if not _threads_inherit_their_owner():
        patch.setattr(threading.Thread, "start", start_owned)


def pass_on_to_pool_jobs(patch: pytest.MonkeyPatch) -> None:
    """A pool's thread runs the jobs of many tests. Python has no hook for a job, so this is a patch."""
    submit = ThreadPoolExecutor.submit

    def submit_owned(pool: ThreadPoolExecutor, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return submit(pool, _with_this_owner(job), *args, **kwargs)

    patch.setattr(ThreadPoolExecutor, "submit", submit_owned)


def _threads_inherit_their_owner() -> bool:
    """Audit events differ between Pythons, and a missed one would let leftover threads through unnoticed."""
    owner = Owner("probe")
    seen: list[Owner | None] = []
    thread = threading.Thread(target=lambda: seen.append(current_owner()))
    with owned_by(owner):
        thread.start()
    thread.join()
    return seen == [owner]


def _with_this_owner(work: Callable[..., Any]) -> Callable[..., Any]:
    owner = current_owner()

    def run(*args: Any, **kwargs: Any) -> Any:
        with owned_by(owner):
            return work(*args, **kwargs)

    return run
