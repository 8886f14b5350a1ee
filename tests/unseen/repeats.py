"""Notices a model that makes the same calls again and again."""

import json

from rpc import Json
from stream import Call

TIMES = 3
WARNING = f"Note from the agent: you have made the same calls {TIMES} times in a row. Check that this gets you further."


class Streak:
    def __init__(self) -> None:
        self.latest: list[str] = []
        self.length = 0

    def warning_for(self, calls: list[Call]) -> list[Json]:
        """Takes in a reply's calls. Warns once a streak, and stops nothing, since to poll can be right."""
        made = sorted(json.dumps([call.name, call.parsed()], sort_keys=True) for call in calls)
        self.length = self.length + 1 if made == self.latest else 1
        self.latest = made
        return [{"role": "user", "content": WARNING}] if self.length == TIMES else []


def is_warning(message: Json) -> bool:
    return message == {"role": "user", "content": WARNING}
