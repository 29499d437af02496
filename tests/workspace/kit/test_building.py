"""What goes into a kit, and what is refused."""

import json
import os
import re
import subprocess
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.browser import WORKBENCH
from tests.workspace.kit.designer import write
from workbench.cli import main
from workbench.core.errors import BadInput
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.bundled_files import bundle_files
from workbench.workspace.kit.runtime import pins
from workbench.workspace.kit.website import write_site
from workbench.workspace.new_game import new_game

MATRIX = "from workbench.games import matrix\nrules = matrix.Rules()\n"


@pytest.mark.slow
def test_playing_needs_no_thread_and_no_library_but_the_kits(home):
    """`bundle_files` opens the page and plays fights under just that ban, as the refusals below show."""
    assert not {"numba", "numpy", "pandas", "matplotlib"} & {pin.name for pin in pins()}
    carried = bundle_files(recipe_for("supers"), home, [])
    assert "packages/workbench/games/supers/data/powers.csv" in carried.game_files
    assert [name for name in carried.files if "games/matrix" in name] == []


@pytest.mark.slow
def test_an_installed_game_brings_only_the_modules_that_it_uses(home, monkeypatch):
    module, _ = new_game(home, "boxed", "duel")
    write("site/shop/__init__.py", "")
    write("site/shop/unreleased.py", "")
    write("site/shop-1.dist-info/METADATA", "Name: shop\nVersion: 1\n")
    write("site/shop-1.dist-info/entry_points.txt", "[workbench.games]\nboxed = shop.boxed\n")
    module.rename(home / "site/shop/boxed.py")
    module.with_suffix(".md").rename(home / "site/shop/boxed.md")
    monkeypatch.syspath_prepend(home / "site")
    monkeypatch.setenv("PYTHONPATH", str(home / "site"), prepend=os.pathsep)
    assert bundle_files(recipe_for("boxed"), home, []).game_files == [
        "packages/shop/__init__.py",
        "packages/shop/boxed.md",
        "packages/shop/boxed.py",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "refusal"),
    [
        ("import numpy", r"not in a browser.*Line 3 of house\.py.*does not carry the library numpy"),
        ("import threading; threading.Thread().start()", "not in a browser.*can't start new thread"),
        ("open(HOME / 'house.py').close()", r"names .*house\.py by its whole path"),
        ("open(HOME.parent / 'outside.txt').close()", r"outside\.txt, which is outside this workspace"),
    ],
    ids=["library", "thread", "whole path", "outside"],
)
def test_a_game_that_a_browser_could_not_play_is_refused(home, code, refusal):
    write(home.parent / "outside.txt", "")
    write("house.py", MATRIX + code.replace("HOME", f"__import__('pathlib').Path({str(home)!r})"))
    with pytest.raises(BadInput, match=refusal):
        bundle_files(recipe_for("matrix", house_rules="house.py"), home, [])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Lobby: rebel, Hacker v 3 Guard", {"Lobby": [["Rebel", "Hacker"], ["Guard"] * 3]}),
        ("2 x Rebel vs. 2×Guard v Agent", {"2 x Rebel vs. 2×Guard v Agent": [["Rebel"] * 2, ["Guard"] * 2, ["Agent"]]}),
    ],
)
def test_encounters_are_read_from_words(words, expected):
    read = recipe_for("matrix", encounters=[words]).follow().encounters
    assert {name: [[each.name for each in side] for side in sides] for name, sides in read.items()} == expected


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"encounters": ["Rebel v 3 Gaurd"]}, "Did you mean 'Guard'"),
        ({"encounters": ["Alone: Rebel"]}, "'Alone': A fight needs two"),
        ({"encounters": ["Rebel v 999999999 Guard"]}, "200"),
        ({"encounters": ["A: Rebel v Guard", "A: Rebel v Agent"]}, "same name"),
        ({"encounters": ["house.py"]}, "must set `encounters`"),
        ({"house_rules": "empty.py"}, "must set `rules`"),
        ({"house_rules": "design.ipynb"}, "%%writefile"),
        ({"house_rules": "gone.py"}, "no such file"),
        ({"house_rules": "house.py", "variant": "dear.toml"}, "Keep them in one"),
        ({"characters": ["Nobody"]}, "no saved character 'Nobody'"),
        ({"tonight": "?" * 1001}, "limit is 1,000"),
    ],
)
def test_bad_input_names_its_cause(given, refusal):
    write("house.py", MATRIX + "rules = rules.replace(attack_cost=3)")
    write("dear.toml", "attack_cost = 5")
    write("empty.py", "")
    with pytest.raises(BadInput, match=refusal):
        recipe_for("matrix", **given).follow()


def site(*names):
    return {**dict.fromkeys(names, b"a page"), "kit.json": json.dumps({"format": 1, "files": names}).encode()}


def test_a_newer_kit_replaces_the_older_and_nothing_else(home):
    write_site(home / "kit", site("index.html", "game-1/game.zip"))
    write("kit/CNAME", "mine")
    write_site(home / "kit", site("index.html", "game-2/game.zip"))
    assert {file.name for file in (home / "kit").iterdir()} == {"CNAME", "game-2", "index.html", "kit.json"}
    with zipfile.ZipFile("kit.zip") as archive:
        assert archive.namelist() == ["game-2/game.zip", "index.html", "kit.json"]


@pytest.mark.parametrize(("file", "refusal"), [("kit/index.html", "not a kit's"), ("kit.zip", "is in the way")])
def test_the_users_own_files_are_never_replaced(capsys, file, refusal):
    write(file, "mine")
    assert main(["kit", "matrix"]) == 2
    assert refusal in capsys.readouterr().err and Path(file).read_bytes() == b"mine"


@pytest.mark.slow
def test_a_kit_is_served_on_localhost(home, capsys):
    assert main(["kit", "--serve"]) == 2 and "no kit in kit" in capsys.readouterr().err
    write_site(home / "kit", site("index.html"))
    with subprocess.Popen([WORKBENCH, "kit", "--serve", "--port=0", "--no-browser"], stdout=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline().decode())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=30) as response:
                assert response.read() == b"a page"
        finally:
            server.terminate()


def test_a_saved_character_who_could_not_fight_is_refused():
    write("characters/matrix/tom.toml", 'name = "Tom"\nweapon = "harpoon"')
    with pytest.raises(BadInput, match=r"tom\.toml could not fight.*harpoon"):
        recipe_for("matrix").follow()
