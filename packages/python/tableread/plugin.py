"""The pytest plugin. It does nothing until a project sets `tableread = true`."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from .errors import KitError
from .model import Model
from .server import Server

SWITCHED_OFF = (
    "The `model` fixture needs `tableread = true` among pytest's options, as under [tool.pytest.ini_options] in"
    " pyproject.toml. It points every model client in the process at the scripted model."
)
SERVER = pytest.StashKey[Server]()
TEST_NAME = pytest.StashKey[str]()
MODEL = pytest.StashKey[Model]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("tableread", "Point model clients at a scripted model, with dummy keys", type="bool", default=False)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """The last moment before the project's code is imported, which is when many clients read their settings."""
    if not early_config.getini("tableread"):
        return
    # Only now: pytest loads this file wherever the wheel is installed, and those hooks need a newer pytest.
    from .run import Run

    try:
        run = Run()
    except KitError as error:
        raise pytest.UsageError(str(error)) from None
    early_config.stash[SERVER] = run.server
    early_config.add_cleanup(run.close)
    early_config.pluginmanager.register(run, "tableread-run")


@pytest.fixture
def model(request: pytest.FixtureRequest) -> Iterator[Model]:
    """The scripted model. Give it a script with `play`; the test fails unless that script passes."""
    server = request.config.stash.get(SERVER, None)
    if server is None:
        pytest.fail(SWITCHED_OFF, pytrace=False)
    test = request.node.stash[TEST_NAME]
    server.hand_over(test)
    request.node.stash[MODEL] = Model(server, test, request.path.parent)
    yield request.node.stash[MODEL]
    server.hand_over(None)
