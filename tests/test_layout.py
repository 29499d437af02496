"""What the import rules cannot see."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import workbench as wb
from workbench.games import matrix

PACKAGE = Path(wb.__file__).parent


def test_nothing_outside_play_uses_a_fights_private_members():
    fight = wb.Fight(matrix.Rules(), *[matrix.roster["Guard"]] * 2)
    private = {name for name in (*dir(fight), *dir(fight.view)) if name[0] == "_" and name[-1] != "_"}
    uses = [
        f"{file.name}: {ast.unparse(node)}"
        for file in PACKAGE.rglob("*.py")
        if PACKAGE / "play" not in file.parents
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in private and ast.unparse(node.value) != "self"
    ]
    assert uses == []


def test_no_folder_is_crowded():
    folders = {file.parent for file in PACKAGE.rglob("*.py")}
    assert [folder.name for folder in folders if len(list(folder.glob("[!_]*.py"))) > 17] == []


def test_no_class_or_module_name_stands_more_than_twice():
    files = [file for file in PACKAGE.rglob("*.py") if PACKAGE / "games" not in file.parents]
    modules = Counter(file.parent.name if file.stem == "__init__" else file.stem for file in files)
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    classes = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in (modules + classes).items() if count > 2] == []


def leaves_the_encoding_open(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    keywords = {each.arg: each.value for each in call.keywords}
    words = [str(each.value) for each in (*call.args, keywords.get("mode")) if isinstance(each, ast.Constant)]
    mode = next((word for word in words if re.fullmatch(r"[rwax][bt+]*", word)), "")
    if "encoding" in keywords or "utf-8" in words:
        return False
    if name in ("run", "Popen", "check_output"):
        return "text" in keywords or "universal_newlines" in keywords
    if name in ("open", "fdopen", "NamedTemporaryFile", "TemporaryFile"):
        # Browsers and pages are opened too, and have no encoding.
        is_file = isinstance(call.func, ast.Name) or bool(
            mode or re.search(r"(?i)(\b|_)(file|path)|/", ast.unparse(call.func))
        )
        return is_file and "b" not in (mode or ("r" if "open" in name else "b"))
    return name in ("read_text", "write_text")


@pytest.mark.parametrize(
    ("code", "is_open"),
    [
        *[(code, True) for code in ("p.read_text()", "open(p)", "file.open()", "p.open('a')", "run(c, text=True)")],
        *[
            (code, False)
            for code in ("p.read_text('utf-8')", "open(p, 'rb')", "browser.open(url)", "page.open()", "run(c)")
        ],
    ],
)
def test_what_counts_as_leaving_the_encoding_open(code, is_open):
    assert leaves_the_encoding_open(ast.parse(code).body[0].value) == is_open


def test_nothing_relies_on_the_default_encoding():
    """It is not UTF-8 on Windows, so say encoding="utf-8"."""
    calls = [
        f"{file.name}:{node.lineno}: {ast.unparse(node)}"
        for file in (*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.py.txt"), *Path(__file__).parent.rglob("*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and leaves_the_encoding_open(node)
    ]
    assert calls == []
