"""Each block of code in the packages' manuals is an excerpt of a file that tests/packages/run or check-apps runs."""

import re
from pathlib import Path

import pytest

TOP = Path(__file__).parents[3]
FOLDERS = [
    *["examples/python-refunds", "examples/typescript-bookings", "tests/packages/adapters"],
    *["examples/openai-agents-travel", "examples/mastra-garden", "tests/packages/node"],
    *["fixtures/init/python/starter", "fixtures/init/typescript/starter", "docs/tutorials"],
]
FILES = [file for folder in FOLDERS for pattern in ("*.*", "sc*/*.yaml") for file in (TOP / folder).glob(pattern)]


@pytest.mark.parametrize("page", ["python.md", "typescript.md"])
def test_blocks_are_excerpts(page: str) -> None:
    sources = [file.read_text() for file in FILES if file.is_file()]
    blocks = re.findall(r"^```.*\n((?:.*\n)+?)```$", (TOP / "docs" / page).read_text(), re.MULTILINE)
    assert blocks
    for block in blocks:
        assert any(block in source for source in sources), f"no tested file holds:\n{block}"
