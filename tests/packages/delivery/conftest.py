import shutil

import pytest
from machine import Machine


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path / "machine")
    # Debug builds of the packages are large.
    shutil.rmtree(tmp_path)
