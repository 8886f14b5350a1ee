"""The fixture's methods, used as a project would."""

import asyncio
import os
import subprocess
from pathlib import Path

import pytest
from client import ask
from openai import AsyncOpenAI, OpenAI
from tableread import KitError, Model, Script
from tableread.server import NO_SCRIPT, find_binary

GREETING = "{params: {name: you}, model: {lead: [say: 'Hello, {{ params.name }}.']}}"
SDK = AsyncOpenAI()


@pytest.mark.parametrize(
    "script",
    [
        "greeting.yaml",
        Path(__file__).with_name("greeting.yaml"),
        GREETING,
        {"model": {"lead": [{"say": "Hello, {{ params.name }}."}]}},
    ],
)
def test_every_form_of_script_takes_params(model: Model, script: Script) -> None:
    model.play(script, name='Zoë "🙂"')
    assert ask() == 'Hello, Zoë "🙂".'


def test_a_client_built_at_import_shows_in_the_trace(model: Model) -> None:
    model.play(GREETING)
    asyncio.run(SDK.responses.create(model="m", input="Anyone there?"))
    [entry] = model.trace()
    assert (entry["dialect"], entry["reply"]["text"]) == ("openai-responses", "Hello, you.")
    assert entry["request"]["messages"] == [{"role": "user", "parts": [{"type": "text", "text": "Anyone there?"}]}]


def test_a_client_can_take_the_tests_own_url(model: Model) -> None:
    model.play(GREETING)
    client = OpenAI(base_url=f"{model.url}/v1")
    assert client.responses.create(model="m", input="Hi.").output_text == "Hello, you."


def test_a_child_gets_the_tests_url_in_place_of_the_shared_one(model: Model) -> None:
    shared = os.environ["TABLEREAD_URL"]
    given = {"BARE": shared, "BASE": f"{shared}/v1", "OWN": model.url, "OTHER_PORT": f"{shared}0/v1"}
    printed = subprocess.run(["/usr/bin/env"], env=given, capture_output=True, text=True).stdout
    got = dict(line.split("=", 1) for line in printed.splitlines())
    assert got == {**given, "BARE": model.url, "BASE": f"{model.url}/v1"}
    model.play(GREETING)
    ask()


def test_only_a_pass_has_a_transcript_or_makes_way_for_another_script(model: Model) -> None:
    model.play(GREETING)
    with pytest.raises(AssertionError, match="got no request"):
        model.transcript()
    with pytest.raises(AssertionError, match="got no request"):
        model.play(GREETING)
    ask()
    assert "Hello, you." in model.transcript()
    model.play(GREETING, name="again")
    assert model.trace() == []
    assert ask() == "Hello, again."


@pytest.mark.parametrize(("script", "message"), [("absent.yaml", "absent.yaml"), ("model: {lead: [sya: Hi]}", "sya")])
def test_a_bad_script_is_explained(model: Model, script: str, message: str) -> None:
    with pytest.raises(KitError, match=message):
        model.play(script)
    model.play(GREETING)
    ask()


def test_the_variables_cover_those_that_the_kit_sets(model: Model) -> None:
    served = subprocess.run([find_binary(), "serve", NO_SCRIPT, "--", "/usr/bin/env"], env={}, capture_output=True)
    url, *lines = served.stdout.decode().splitlines()
    kits = dict(line.replace(url, model.url).split("=", 1) for line in lines if "proxy" not in line.lower())
    assert "OPENAI_BASE_URL" in kits
    assert kits.items() <= {**model.env, "PWD": os.environ["PWD"]}.items()
    shared = {name: value.replace(model.url, os.environ["TABLEREAD_URL"]) for name, value in kits.items()}
    assert shared != kits and shared.items() <= os.environ.items()
    model.play(GREETING)
    ask()
