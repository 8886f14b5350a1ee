"""Follows a page of the manual as a reader would. Each fenced block says what to do with it:

| Marked | Is |
|---|---|
| `console` | Commands after `$ `, each with lines that its output holds in that order. `...` stands for any text |
| `console fails` | The same, and the last command exits with an error |
| `LANGUAGE file=NAME` | A file to write |
| `diff file=NAME` | A change to that file |
| `LANGUAGE excerpt=NAME` | Lines that the file holds by then |
"""

import re

from machine import TOP


def blocks(page):
    return re.findall(r"^```(.*)\n((?:.*\n)*?)```$", (TOP / page).read_text(), re.MULTILINE)


def follow(page, machine, adapt=lambda command: command):
    assert blocks(page)
    for mark, text in blocks(page):
        match re.split("[ =]", mark):
            case ["console", *ending] if ending in ([], ["fails"]):
                run_commands(text, machine, adapt, must_fail=bool(ending))
            case ["diff", "file", name]:
                machine.replace(name, side_of(text, "-"), side_of(text, "+"))
            case [_, "file", name]:
                machine.write(name, text)
            case [_, "excerpt", name]:
                assert text in machine.read(name), f"{name} does not hold:\n{text}"
            case _:
                raise AssertionError(f"{page} has a block that no test runs: ```{mark}")


def side_of(diff, sign):
    return "".join(line[1:] or "\n" for line in diff.splitlines(keepends=True) if line[0] in (sign, " ", "\n"))


def run_commands(text, machine, adapt, must_fail=False):
    before, *entries = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert entries and not before
    for entry in entries:
        command, *shown = entry.splitlines()
        code, output = machine.attempt(adapt(command))
        assert (code != 0) == (must_fail and entry is entries[-1]), f"`{command}` exited with {code}"
        lines = (line.rstrip() for line in output.splitlines())
        for line in shown:
            pattern = ".*".join(re.escape(part) for part in line.split("..."))
            assert line in ("", "...") or any(re.fullmatch(pattern, printed) for printed in lines), f"no line: {line}"
