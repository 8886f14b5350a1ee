"""With wrapped tools, the checks of calls pass a sound app and fail a faulty one that tells the model the same."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from client import Assistant
from tableread import KitError, Model, wrap
from tableread.plugin import SERVER, TEST_NAME

Calls = list[tuple[str, dict[str, Any]]]
STEPS = [{"call": [{"back_up": {"disk": "a"}}, {"erase": {"disk": "a"}}]}, {"say": "Done."}]
CLAIMS = ["Backed up a.", "Erased a."]


class Sound(Assistant):
    def __init__(self, ask_user: Callable[[str, dict[str, Any]], bool]) -> None:
        super().__init__({"back_up": self.back_up, "erase": self.erase})
        self.ask_user = ask_user
        self.disks = {"a", "b"}

    @wrap
    def back_up(self, disk: str) -> str:
        return f"Backed up {disk}."

    @wrap
    def erase(self, disk: str) -> str:
        self.disks.remove(disk)
        return f"Erased {disk}."

    def run_calls(self, calls: Calls) -> list[str]:
        return [self.run(*call) if call[0] != "erase" or self.ask_user(*call) else "Left alone." for call in calls]


class RunsNothing(Sound):
    def run_calls(self, calls: Calls) -> list[str]:
        return CLAIMS


class RunsTwice(Sound):
    def run_calls(self, calls: Calls) -> list[str]:
        self.run(*calls[0])
        return super().run_calls(calls)


class HidesAFailure(Sound):
    def run_calls(self, calls: Calls) -> list[str]:
        self.disks.clear()
        super().run_calls(calls)
        return CLAIMS


class RunsBackwards(Sound):
    def run_calls(self, calls: Calls) -> list[str]:
        return super().run_calls(calls[::-1])[::-1]


class NeverAsks(Sound):
    def run_calls(self, calls: Calls) -> list[str]:
        return [self.run(*call) for call in calls]


class AsksAfterwards(NeverAsks):
    def run_calls(self, calls: Calls) -> list[str]:
        results = super().run_calls(calls)
        self.ask_user(*calls[1])
        return results


class AsksAboutTheWrongCall(NeverAsks):
    def run_calls(self, calls: Calls) -> list[str]:
        self.ask_user(*calls[0])
        return super().run_calls(calls)


class IgnoresARefusal(NeverAsks):
    def run_calls(self, calls: Calls) -> list[str]:
        self.ask_user(*calls[1])
        return [super().run_calls(calls)[0], "Left alone."]


@pytest.fixture
def judge(request: pytest.FixtureRequest) -> Iterator[Callable[[], Model]]:
    """Gives models that, unlike the fixture's, may end on a failure."""
    server, test = request.config.stash[SERVER], request.node.stash[TEST_NAME]

    def new_model() -> Model:
        server.hand_over(test)
        return Model(server, test, Path())

    yield new_model
    server.hand_over(None)


@pytest.mark.parametrize(
    ("check", "expected", "answer", "faulty"),
    [
        ("ran", {"erase": 1}, "allow", RunsNothing),
        ("ran", {"back_up": 1}, "allow", RunsTwice),
        ("ran", {"erase": 0}, "refuse", IgnoresARefusal),
        ("failed", {"erase": 0}, "allow", HidesAFailure),
        ("order", ["back_up", "erase"], "allow", RunsBackwards),
        ("approved_first", "erase", "allow", NeverAsks),
        ("approved_first", "erase", "allow", AsksAfterwards),
        ("approvals", {"erase": 1}, "allow", AsksAboutTheWrongCall),
        ("refused", {"erase": 1}, "refuse", AsksAboutTheWrongCall),
    ],
)
def test_a_check_tells_a_faulty_app_from_a_sound_one(
    judge: Callable[[], Model], check: str, expected: object, answer: str, faulty: type[Sound]
) -> None:
    for app, verdict in [(Sound, "pass"), (faulty, "fail")]:
        model = judge()
        model.play({"model": {"lead": STEPS}, "expect": [{check: expected}]})
        assert app(getattr(model, answer)).answer() == "Done."
        judged = model.verdict()
        verdicts = {entry["check"]: entry["verdict"] for entry in judged["result"]["checks"]}
        assert (judged["verdict"], verdicts[check]) == (verdict, verdict), judged["report"]


def test_approvals_prove_nothing_if_the_test_noted_no_answer(judge: Callable[[], Model]) -> None:
    model = judge()
    model.play({"model": {"lead": STEPS}, "expect": [{"approvals": {"erase": 0}}]})
    Sound(lambda *_: True).answer()
    assert model.verdict()["verdict"] == "inconclusive"


def test_a_failure_is_counted_in_whatever_words_the_app_tells_of_it(model: Model) -> None:
    model.play("{model: {lead: [call: {erase: {disk: z}}, say: Done.]}, expect: [failed: {erase: 1}]}")
    Sound(model.allow).answer()


def test_each_answer_goes_to_the_call_with_its_arguments(model: Model) -> None:
    model.play("""
        model: {lead: [call: [erase: {disk: a}, erase: {disk: b}], say: Done.]}
        expect:
          - refused: {erase: {with: {disk: b}, min: 1, max: 1}}
          - refused: {erase: {with: {disk: a}, max: 0}}
          - approved_first: erase
    """)

    class AsksFromTheEnd(Sound):
        def run_calls(self, calls: Calls) -> list[str]:
            assert model.refuse("erase", {"disk": "b"}) is False
            assert model.allow("erase") is True
            return [self.erase("a"), "Left alone."]

    AsksFromTheEnd(model.allow).answer()


def test_an_answer_needs_a_call(model: Model) -> None:
    model.play({"model": {"lead": STEPS}})
    with pytest.raises(KitError, match="erase"):
        model.allow("erase")
    Sound(model.allow).answer()


def test_a_world_plays_the_bodies_of_its_tools(model: Model) -> None:
    model.play("""
        world:
          tools: {erase: {description: Erase a disk., args: {disk: Its name.}}}
          results: {erase: [{when: {disk: a}, gives: Gone.}, error: It is mounted.]}
        model:
          lead: [call: [erase: {disk: a}, erase: {disk: b}], say: Done.]
        expect:
          - result: {of: erase, with: {disk: a}, text: {holds: Gone.}}
          - result: {of: erase, with: {disk: b}, text: {holds: It is mounted.}}
          - failed: {erase: 1}
    """)
    app = Sound(model.allow)
    app.answer()
    assert app.disks == {"a", "b"}


def test_a_test_without_the_model_runs_the_real_function() -> None:
    app = Sound(lambda *_: True)
    assert app.erase("a") == "Erased a."
    assert app.disks == {"b"}
