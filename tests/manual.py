"""Follows a page of the manual as its reader would, and checks the results that it states.

- A Python block that starts with `# games/NAME.py` is added to that file. The other Python blocks are one script.
- A line of that script that ends in `# gives TEXT` must print as TEXT, in which `…` stands for anything.
  A number need only agree to the digits that TEXT has, and TEXT may give it as a percentage.
- A `diff` block edits the file that its first line names.
- In the tutorial, the commands are run too, except for those that start a server.
"""

import ast
import re
import shutil
import sys
from numbers import Real
from pathlib import Path
from types import ModuleType
from unittest import mock

from workbench import cli

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs" / "tutorial.md"
NAMES_A_FILE = re.compile(r"# (games/\w+\.\w+)\n")


def blocks(page, language="python"):
    return [text for kind, text in _fenced(page) if kind == language]


def _fenced(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))


def agrees(value, stated):
    if isinstance(value, Real) and (number := re.fullmatch(r"-?[\d,]+(?:\.(\d+))?(%?)", stated)):
        return f"{float(value):,.{len(number[1] or '')}{number[2] or 'f'}}" == stated
    return bool(re.fullmatch(".*".join(map(re.escape, stated.split("…"))), str(value), re.DOTALL))


def follow(page):
    """Work through the page in the current folder. Give each stated result that is wrong, and each line's value."""
    script, steps = "", []
    for kind, text in _fenced(page):
        if kind == "python" and (named := NAMES_A_FILE.match(text)):
            Path(named[1]).parent.mkdir(exist_ok=True)
            with Path(named[1]).open("a", encoding="utf-8") as file:
                file.write(text + "\n\n")
        elif kind == "python":
            steps.append((kind, ast.increment_lineno(ast.parse(text), script.count("\n"))))
            script += text + "\n\n"
        elif kind == "diff" or (kind == "sh" and page == TUTORIAL):
            steps.append((kind, text))

    reader = ModuleType("page")
    reader.__file__ = str(Path("page.py").resolve())
    Path(reader.__file__).write_text(script, encoding="utf-8")  # house rules are read from their source
    lines, wrong, values = script.splitlines(), [], []
    sys.modules["page"] = reader
    try:
        for kind, step in steps:
            if kind != "python":
                (_edit if kind == "diff" else _type)(step)
                continue
            for statement in step.body:
                value = _run(statement, reader)
                values.append((ast.unparse(statement), value))
                stated = lines[statement.end_lineno - 1].partition("  # gives ")[2]
                if stated and not agrees(value, stated):
                    wrong.append(f"{ast.unparse(statement)} gives {value}, and not {stated}")
    finally:
        del sys.modules["page"]
    return wrong, values


def _run(statement, reader):
    if isinstance(statement, ast.Expr):
        return eval(compile(ast.Expression(statement.value), reader.__file__, "eval"), vars(reader))
    return exec(compile(ast.Module([statement], []), reader.__file__, "exec"), vars(reader))


def _edit(diff):
    file = Path(NAMES_A_FILE.match(diff)[1])
    text = file.read_text(encoding="utf-8")
    for hunk in diff.split("\n\n"):
        old, new = ("\n".join(line[1:] for line in hunk.splitlines() if line[0] == mark) for mark in "-+")
        assert text.count(old) == 1, f"{file} should have this once: {old}"
        text = text.replace(old, new)
    file.write_text(text, encoding="utf-8")


def _type(commands):
    for program, *words in map(str.split, commands.splitlines()):
        if program == "cp":
            shutil.copy(*words)
        elif words[0] not in ("lab", "play"):
            with mock.patch("workbench.workspace.notebooks.refresh"):  # test_workspace.py runs a new game's notebook
                assert not cli.main(words), words
