"""What the import rules cannot see."""

import ast
from pathlib import Path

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
