"""What the plugin does to whole pytest runs, each in a process of its own."""

import os
import shutil
import socket
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent

import pytest

Run = Callable[..., pytest.RunResult]
PRELUDE = """
import asyncio, os, threading, pytest
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from client import URL, ask, ask_async
HELLO = {"model": {"lead": [{"say": "Hello."}]}}
"""


@pytest.fixture
def run(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> Run:
    """Starts from a developer's environment, in which the service is a closed port."""
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    for name in ("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "real")
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    shutil.copy(Path(__file__).with_name("client.py"), pytester.path)
    pytester.makeini("[pytest]\ntableread = true")

    def run(tests: str, *arguments: str) -> pytest.RunResult:
        pytester.makepyfile(test_it=PRELUDE + dedent(tests))
        return pytester.runpytest_subprocess(*arguments)

    return run


def test_the_environment_is_set_before_conftest(run: Run, pytester: pytest.Pytester, tmp_path: Path) -> None:
    pytester.makeconftest("import client")
    result = run(f"""
        def test_it(model):
            model.play(HELLO)
            assert ask() == "Hello."
            assert "real" not in os.environ.values() and os.environ["LANGSMITH_TRACING"] == "false"
            open({str(tmp_path / "port")!r}, "w").write(model.url.split(":")[2].split("/")[0])
    """)
    result.assert_outcomes(passed=1)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int((tmp_path / "port").read_text())))


def test_a_proxy_is_passed_by(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "intranet")
    monkeypatch.delenv("NO_PROXY")
    run("""
        def test_it(model):
            model.play(HELLO)
            assert ask() == "Hello." and "intranet" in os.environ["no_proxy"]
    """).assert_outcomes(passed=1)


@pytest.mark.parametrize(("setting", "arguments"), [("", []), ("tableread = true", ["-o", "tableread=false"])])
def test_real_keys_stay_unless_it_is_on(
    run: Run, pytester: pytest.Pytester, setting: str, arguments: list[str]
) -> None:
    pytester.makeini(f"[pytest]\n{setting}")
    tests = """
        def test_live(): assert os.environ["OPENAI_API_KEY"] == "real"
        def test_scripted(model): pass
    """
    result = run(tests, *arguments)
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*needs `tableread = true`*"])


def test_a_test_fails_unless_its_script_passes(run: Run) -> None:
    result = run("""
        def test_no_script(model): pass
        def test_no_request(model): model.play({"model": {"lead": [{"say": "Hello.", "optional": True}]}})
        def test_too_early(model):
            with suppress(OSError): ask()
            model.play(HELLO)
            ask()
        def test_broken_check(model):
            model.play({**HELLO, "expect": [{"sees": {"lead": "the password"}}]})
            ask()
        def test_own_failure(model):
            model.play({"model": {"lead": [{"say": "One."}, {"say": "Two."}]}})
            assert ask() == "Three."
        def test_skipped(model): pytest.skip()
        def test_without_the_fixture():
            with pytest.raises(OSError, match="400"): ask()
    """)
    result.assert_outcomes(failed=5, skipped=1, passed=1)
    result.stdout.fnmatch_lines(
        [
            *["*_ test_no_script _*", "*gave it no script*"],
            *["*_ test_no_request _*", "The model got no request*"],
            *["*_ test_too_early _*", "*before it had a script*"],
            *["*_ test_broken_check _*", "FAIL*", "*sees:*the password*"],
            *["*_ test_own_failure _*", "E*'One.' == 'Three.'", "*Captured tableread call*", "*script_played*"],
        ]
    )


def test_each_xdist_worker_has_a_server(run: Run, pytester: pytest.Pytester) -> None:
    tests = """
        @pytest.mark.parametrize("number", range(40))
        def test_it(model, number):
            model.play("model: {lead: [say: 'Test {{ params.number }}']}", number=number)
            assert ask() == f"Test {number}" and len(model.trace()) == 1
            open(os.environ["PYTEST_XDIST_WORKER"] + ".url", "w").write(URL)
    """
    run(tests, "-n", "2").assert_outcomes(passed=40)
    assert len({file.read_text() for file in pytester.path.glob("*.url")}) == 2


def test_a_leftover_task_cannot_make_the_next_test_pass(run: Run) -> None:
    result = run("""
        pytestmark = pytest.mark.asyncio(loop_scope="session")
        go, tasks = asyncio.Event(), []
        async def late():
            await go.wait()
            await ask_async()
        async def test_leaks(model):
            model.play(HELLO)
            await asyncio.create_task(ask_async())
            tasks.append(asyncio.create_task(late()))
        async def test_sends_nothing(model):
            model.play(HELLO)
            go.set()
            await asyncio.gather(*tasks, return_exceptions=True)
        async def test_afterwards(model):
            model.play(HELLO)
            assert await ask_async() == "Hello."
    """)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*_ test_sends_nothing _*", "The model got no request*", "*test_leaks left running*"])


@pytest.mark.parametrize("start", ["threading.Thread(target=late).start()", "pool.submit(late)"])
def test_a_leftover_thread_cannot_either(run: Run, start: str) -> None:
    result = run(f"""
        go, done, pool = threading.Event(), threading.Event(), ThreadPoolExecutor(1)
        def late():
            go.wait()
            with suppress(OSError): ask()
            done.set()
        def test_leaks():
            pool.submit(int).result()
            {start}
        def test_sends_nothing(model):
            model.play(HELLO)
            go.set()
            done.wait()
        def test_reuses_the_pool(model):
            model.play(HELLO)
            assert pool.submit(ask).result() == "Hello."
    """)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*_ test_sends_nothing _*", "The model got no request*", "*test_leaks left running*"])


def test_nor_can_one_that_shares_an_sdk_client_or_an_event_loop_with_the_next_test(run: Run) -> None:
    """The client would keep a connection alive, and the loop's own thread belongs to no test."""
    result = run("""
        import openai
        sdk, loop = openai.OpenAI(max_retries=0), asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        go, errors = threading.Event(), []
        def ask_the_sdk(): sdk.responses.create(model="m", input="Hi.")
        def late():
            go.wait()
            try: ask_the_sdk()
            except openai.APIConnectionError as error: errors.append(error)
            errors.append(asyncio.run_coroutine_threadsafe(ask_async(), loop).exception())
        thread = threading.Thread(target=late, daemon=True)
        def test_leaks(): thread.start()
        def test_sends_one_request(model):
            model.play(HELLO)
            ask_the_sdk()
            go.set()
            thread.join()
            assert len(model.trace()) == 1 and len(errors) == 2 and all(errors)
    """)
    result.assert_outcomes(passed=2)


def test_nor_can_a_connection_that_an_earlier_test_opened(run: Run) -> None:
    result = run("""
        from http.client import HTTPConnection
        from urllib.parse import urlsplit
        from client import HEADERS, body
        connection = HTTPConnection(urlsplit(URL).netloc)
        def test_leaks(): connection.connect()
        def test_sends_nothing(model):
            model.play(HELLO)
            with suppress(OSError):
                connection.request("POST", urlsplit(URL).path, body("Hi."), HEADERS)
                connection.getresponse()
    """)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*_ test_sends_nothing _*", "The model got no request*"])


def test_a_tests_url_and_model_are_refused_afterwards_whoever_uses_them(run: Run) -> None:
    run("""
        from urllib.request import Request, urlopen
        from client import HEADERS, body
        from tableread import KitError
        models = []
        def ask_at(url): urlopen(Request(url + "/chat/completions", body("Hi."), HEADERS))
        def test_first(model):
            model.play(HELLO)
            ask_at(model.env["OPENAI_BASE_URL"])
            models.append(model)
        def test_second(model):
            model.play(HELLO)
            with pytest.raises(OSError, match="400"): ask_at(models[0].env["OPENAI_BASE_URL"])
            with pytest.raises(KitError, match="has ended"): models[0].play(HELLO)
            assert model.trace() == []
            ask_at(model.url + "/v1")
    """).assert_outcomes(passed=2)


@pytest.mark.parametrize(
    "start",
    [
        "subprocess.Popen([sys.executable, '-c', LATE])",
        "subprocess.Popen([sys.executable, '-c', f'import client; client.URL = {URL!r}\\n' + LATE])",
        "subprocess.Popen([sys.executable, '-c', LATE], env={**os.environ, 'OPENAI_API_KEY': 'its own'})",
        "Fork(target=exec, args=[LATE]).start()",
    ],
    ids=["plain", "with the shared URL", "with its own key", "fork"],
)
def test_a_leftover_process_cannot_either(run: Run, start: str) -> None:
    result = run(f"""
        import multiprocessing, subprocess, sys, time
        Fork = multiprocessing.get_context("fork").Process
        LATE = '''if True:
            import os, time, client
            while not os.path.exists("go"): time.sleep(0.01)
            try: client.ask()
            finally: open("done", "w")'''
        def test_leaks():
            {start}
        def test_sends_nothing(model):
            model.play(HELLO)
            open("go", "w").close()
            while not os.path.exists("done"): time.sleep(0.01)
        def test_its_own_process_is_served(model):
            model.play(HELLO)
            subprocess.run([sys.executable, "-c", LATE], check=True)
    """)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*_ test_sends_nothing _*", "The model got no request*"])


@pytest.mark.parametrize(
    "start",
    [
        "threading.Thread(target=exec, args=[LATE, {}]).start()",
        "threading.Thread(target=exec, args=[LATE.replace('wipe()', 'asyncio.run(wipe_async())'), {}]).start()",
        "subprocess.Popen([sys.executable, '-c', LATE])",
    ],
    ids=["thread", "task", "process"],
)
def test_a_leftover_call_of_a_wrapped_tool_neither_counts_nor_runs(run: Run, start: str) -> None:
    result = run(f"""
        import subprocess, sys, time
        from pathlib import Path
        from client import Assistant
        from tableread import wrap
        LATE = '''if True:
            import asyncio, os, pathlib, time, tableread
            wipe = tableread.wrap(lambda: "ran", name="wipe")
            @tableread.wrap(name="wipe")
            async def wipe_async(): return "ran"
            while not os.path.exists("go"): time.sleep(0.01)
            try: outcome = wipe()
            except tableread.KitError as error: outcome = str(error)
            pathlib.Path("outcome").write_text(outcome)
            pathlib.Path("done").touch()'''
        SCRIPT = "{{model: {{lead: [call: {{wipe: {{}}}}, say: Done.]}}, expect: [ran: {{wipe: 1}}]}}"
        wrap(print, name="wipe")
        def let_the_leftover_call():
            Path("go").touch()
            while not Path("done").exists(): time.sleep(0.01)
            return "Wiped."
        def test_leaks():
            {start}
        def test_runs_nothing(model):
            model.play(SCRIPT)
            Assistant({{"wipe": let_the_leftover_call}}).answer()
        def test_the_leftover_was_refused():
            assert "tableread refused" in Path("outcome").read_text()
        def test_its_own_process_counts(model):
            model.play(SCRIPT)
            Assistant({{"wipe": lambda: subprocess.run([sys.executable, "-c", LATE]).returncode}}).answer()
            assert Path("outcome").read_text() == "ran"
    """)
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["*_ test_runs_nothing _*", "FAIL*", "*ran:*wipe*"])


def test_a_leftover_cannot_answer_for_the_user(run: Run) -> None:
    run("""
        from client import Assistant
        go, pool, late = threading.Event(), ThreadPoolExecutor(1), []
        def test_leaks(model):
            model.play(HELLO)
            ask()
            late.append(pool.submit(lambda: go.wait() and model.allow("wipe")))
        def test_refuses(model):
            model.play("{model: {lead: [call: {wipe: {}}, say: Done.]}, expect: [refused: {wipe: 1}]}")
            Assistant({"wipe": lambda: (go.set(), late[0].exception(), model.refuse("wipe"))}).answer()
            assert "test_leaks left running" in str(late[0].exception())
    """).assert_outcomes(passed=2)


def test_work_of_a_wider_fixture_serves_every_test(run: Run) -> None:
    run("""
        import queue
        @pytest.fixture(scope="session")
        def service():
            questions, answers = queue.Queue(), queue.Queue()
            threading.Thread(target=lambda: [answers.put(ask(q)) for q in iter(questions.get, 0)], daemon=True).start()
            return lambda text: questions.put(text) or answers.get(timeout=20)
        @pytest.mark.parametrize("text", ["First.", "Second."])
        def test_it(model, service, text):
            model.play(HELLO)
            assert service(text) == "Hello."
    """).assert_outcomes(passed=2)


def test_only_what_has_no_audit_event_is_patched(run: Run) -> None:
    run("""
        import socket, sys
        def test_it():
            assert not {"send", "sendall", "sendmsg", "connect"} & vars(socket.socket).keys()
            is_original = threading.Thread.start.__code__.co_filename == threading.__file__
            assert is_original == (sys.version_info >= (3, 12))
    """).assert_outcomes(passed=1)


@pytest.mark.parametrize(("binary", "message"), [(os.devnull, "*cannot start*TABLEREAD*"), ("false", "*gave no URL*")])
def test_a_bad_binary_is_explained(run: Run, monkeypatch: pytest.MonkeyPatch, binary: str, message: str) -> None:
    monkeypatch.setenv("TABLEREAD", binary)
    result = run("def test_it(): pass")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])
