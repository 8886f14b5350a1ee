"""What the plugin does around each test once it is switched on."""

from __future__ import annotations

from collections.abc import Generator

import pytest

from . import leftovers, owners
from .plugin import MODEL, TEST_NAME
from .server import Server


class Run:
    """The server of one pytest process, and the hooks that go with it. Each xdist worker has its own."""

    def __init__(self) -> None:
        self.server = Server()
        # This ends keep-alive before any client can have a connection to keep.
        self.server.hand_over(None)
        self.refusals: set[str] = set()
        # Never undone: work that outlives the last test must not get the real keys back.
        patch = pytest.MonkeyPatch()
        variables = self.server.control("environment")["variables"]
        for name, value in variables.items():
            if value is None:
                patch.delenv(name, raising=False)
            else:
                patch.setenv(name, value)
        owners.pass_on_to_threads(patch)
        owners.pass_on_to_pool_jobs(patch)
        leftovers.refuse_late_connections(self.server.address[1], self.refusals.add)
        leftovers.give_children_their_tests_url(patch, self.server, variables["OPENAI_API_KEY"])

    def close(self) -> None:
        self.server.stop()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        owner = owners.Owner(item.nodeid)
        item.stash[TEST_NAME] = owner.name
        self.refusals.clear()
        try:
            with owners.owned_by(owner):
                return (yield)
        finally:
            owner.end()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> Generator[None, object, object]:
        if fixturedef.scope == "function":
            return (yield)
        with owners.owned_by(None):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """Judges here and not in the fixture's teardown, where a failure would follow a PASSED."""
        try:
            yield
        except BaseException:
            # The test's own failure stays the headline.
            if report := self.shortfall(item):
                item.add_report_section("call", "tableread", report)
            raise
        finally:
            if self.refusals:
                item.add_report_section("call", "leftovers", "\n".join(sorted(self.refusals)))
        if report := self.shortfall(item):
            pytest.fail(report, pytrace=False)

    def shortfall(self, item: pytest.Item) -> str | None:
        try:
            return item.stash[MODEL].shortfall() if MODEL in item.stash else None
        except OSError as error:
            return f"The scripted model has stopped answering: {error}"
