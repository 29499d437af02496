"""A user's folder: their own game, their notebooks, and an installed wheel."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

import workbench as wb
from workbench.cli import main
from workbench.core.code import watchdog
from workbench.workspace import layout, notebooks
from workbench.workspace.layout import lay_out
from workbench.workspace.new_game import new_game

ROOT = Path(__file__).parents[2]
SHIPPED = [ROOT / "notebooks" / f"{name}.ipynb" for name in ("start", "matrix", "supers", "logs")]


def edit(file, old, new):
    assert old in file.read_text(encoding="utf-8")
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_laying_out_never_replaces_a_file(home):
    assert home / "notebooks" / "start.ipynb" in lay_out(home)
    (home / "notebooks" / "start.ipynb").write_text("mine", encoding="utf-8")
    assert (lay_out(home), (home / "notebooks" / "start.ipynb").read_text(encoding="utf-8")) == ([], "mine")


def test_the_tactics_and_variants_that_notebooks_load_are_laid_out(home, monkeypatch):
    monkeypatch.setattr(layout, "STARTER", home / "starter")
    for name in ("tactics/a.json", "tactics/b.json", "variants/c.toml"):
        layout.create(home / "starter" / "notebooks" / name, b"ours")
    layout.create(mine := home / "notebooks" / "tactics" / "a.json", b"mine")
    assert ([file.name for file in lay_out(home)], mine.read_bytes()) == (["b.json", "c.toml"], b"mine")


def test_a_wheel_works_in_an_empty_folder(home):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home / "dist"], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next((home / "dist").iterdir())).extractall(site := home.parent / "site")
    script = (
        f"import sys; sys.path.insert(0, {str(site)!r})\n"
        "import pathlib, workbench as wb, workbench.workspace.layout as layout\n"
        "assert wb.__file__.startswith(sys.path[0])\n"
        "layout.lay_out(pathlib.Path.cwd())\n"
        "game = wb.load_game('supers')\n"
        "wb.stepper(game.Rules(), game.roster['Bob'], game.roster['Brick']).fight.finish()\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    loaded = [*ROOT.glob("notebooks/tactics/*.json"), *ROOT.glob("notebooks/variants/*.toml")]
    laid_out = {file.relative_to(home) for file in home.glob("notebooks/**/*") if file.is_file()}
    assert laid_out == {file.relative_to(ROOT) for file in (*SHIPPED, *loaded)}
    assert (len(wb.read_logs().fights), len(wb.read_logs("playtest-logs/examples").fights)) == (1, 9)


@pytest.mark.parametrize("name", ["My Game", "../up", "class", "matrix", "con", "nul", "com1", "lpt9", "AUX"])
def test_bad_names_for_a_game(home, capsys, name):
    assert main(["new-game", name]) == 2
    assert re.search("Try '|already a game", capsys.readouterr().err)
    assert not list(home.iterdir())


@pytest.mark.slow
def test_an_edit_takes_effect_with_no_stale_compiled_code(home):
    module, _ = new_game(home, "mine")
    knight = wb.load_game("mine").roster["Knight"]

    def rounds():
        result = wb.simulate(wb.load_game("mine").Rules(), knight, knight, fights=500, engine="compiled")
        assert result.compiled
        return result.mean_rounds

    before = rounds()
    edit(module, "rolled + attacker.might", "rolled * attacker.might")
    assert rounds() < before - 0.5
    assert main(["check-game", "mine", "--fights", "6"]) == 0
    assert "Knight" in wb.builder(wb.load_game("mine").Rules(), knight)._repr_mimebundle_()["text/html"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("rolled + attacker.might", "rolled + attacker.mite", r"damage, line \d+ of mine.py .* no attribute 'mite'"),
        (
            '{"careful": True, "wild": attacker.might > 0}',
            '{"careful": False, "wild": False}',
            "no legal answer for swing",
        ),
        ("return fighter.health <= 0", "return False", "None of 4 fights ended"),
        ("    table.set_order(initiative)", "    while True:\n        table.set_order(initiative)", "endless loop"),
        (
            "rolled + attacker.might",
            "__import__('random').randint(1, 6)",
            "take all chance from the table|not on `random`",
        ),
    ],
)
def test_the_game_check_fails_in_the_designers_terms(home, monkeypatch, old, new, says):
    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    edit(new_game(home, "mine")[0], old, new)
    with pytest.raises(AssertionError, match=says):
        wb.check_game("mine", fights=4)


def test_a_syntax_error_names_its_line(home):
    edit(new_game(home, "mine")[0], "def budget(rules, sheet):", "def budget(rules, sheet)")
    with pytest.raises(ValueError, match=r"Line \d+ of mine.py is not valid Python"):
        wb.load_game("mine")


@pytest.mark.slow
def test_a_users_notebook_guards_their_rules(home, capfd):
    assert main(["new-game", "mine"]) == 0
    module, notebook = home / "games" / "mine.py", home / "notebooks" / "mine.ipynb"
    game = wb.load_game("mine")
    wb.Fight(game.Rules(), *game.roster.values(), log="playtest-logs").auto()
    game.roster["Knight"].replace(name="Saved").save()
    assert main(["check-notebooks"]) == 0

    cells = nbformat.read(notebook, 4)  # From here on the slow cells would add nothing.
    cells.cells = [each for each in cells.cells if not re.search(r"wb\.(learn|checkup)\(", each.source)]
    nbformat.write(cells, notebook)
    edit(module, "rolled + attacker.might", "rolled + attacker.might + 1")
    assert main(["check-notebooks"]) == 1
    capfd.readouterr()
    assert main(["refresh"]) == 0
    assert re.search(r"was Knight hits .*\n(.*\n)*.*now Knight hits", capfd.readouterr().out)

    edit(module, "health: int = filled(15", "health: int = filled(99")
    assert main(["refresh"]) == 2
    assert "Rule editor" in notebook.read_text(encoding="utf-8")
    assert main(["export", str(notebook), "--saved"]) == 2
    assert "Broken:</b> a duel" in notebook.with_suffix(".html").read_text(encoding="utf-8")
    capfd.readouterr()
    assert main(["check-notebooks"]) == 1
    assert "Broken: a duel is over within 10 rounds at least 80% of the time" in capfd.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "file", "old", "new", "shown"),
    [
        ("matrix", "attacks.py", "target.physique - FAIR", "target.physique - POOR", "about 28 minutes"),
        ("supers", "wounding.py", "min(dealt, converts)", "min(dealt, converts, 9)", "to 38.7 rounds"),
    ],
)
def test_a_changed_rule_fails_its_notebook(home, monkeypatch, game, file, old, new, shown):
    shutil.copytree(ROOT / "workbench", home / "changed" / "workbench")
    edit(home / "changed" / "workbench" / "games" / game / file, old, new)
    monkeypatch.setenv("PYTHONPATH", str(home / "changed"))
    lay_out(home)
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", f"notebooks/{game}.ipynb"]
    run = subprocess.run(nbval, capture_output=True, encoding="utf-8")
    assert (run.returncode, "Cell outputs differ" in run.stdout, shown in run.stdout) == (1, True, True), run.stdout


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_notebook_is_executed_and_exports_without_code(home, path):
    notebook = notebooks.executed(path)
    assert "VBox(" not in nbformat.writes(notebook)
    assert main(["export", str(path), "--to", "page.html", "--saved"]) == 0
    page = (home / "page.html").read_text(encoding="utf-8")
    assert "<table" in page
    assert not re.search(r"""import workbench|<script|src=["'](?!data:)|<link""", page)
    assert not re.search(r"(?i)run (the|this|all|a) cell", page)
    assert {*map(unquote, re.findall('href="#(.*?)"', page))} <= {*re.findall(' id="(.*?)"', page)}


def test_an_unexecuted_cell_is_refused(home, capsys):
    new_game(home, "mine")
    assert main(["check-notebooks"]) == 2
    assert "never run" in capsys.readouterr().err
