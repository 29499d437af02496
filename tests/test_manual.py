"""The code in the manual runs, and the manual names the whole public surface."""

import re
import runpy
from pathlib import Path

import pytest

import workbench as wb
from workbench.games import matrix

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language="python"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_a_pages_code_runs(home, page):
    """A block that starts by naming a file is added to that file; the rest are one script."""
    for block in blocks(page):
        named = re.match(r"# (games/\w+\.py)\n", block)
        (file := home / (named[1] if named else "page.py")).parent.mkdir(exist_ok=True)
        with file.open("a", encoding="utf-8") as code:
            code.write(block + "\n\n")
    assert runpy.run_path(str(home / "page.py"))["wb"] is wb
    for game in home.glob("games/*.py"):
        assert len(game.read_text(encoding="utf-8").splitlines()) < 150
        assert wb.check_game(game.stem, fights=4).endswith("the same compiled and interpreted.")


def test_the_variant_in_the_manual_loads(home):
    (home / "shown.toml").write_text(blocks(ROOT / "docs" / "log-format.md", "toml")[0], encoding="utf-8")
    assert len(matrix.Rules.load("shown.toml").differences()) == 4


def test_every_public_name_is_listed():
    listed = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    members = [name for name in dir(wb.Fight) if name[0] != "_"]
    assert [name for name in [*wb.__all__, *members] if not re.search(rf"[`.]{name}\b", listed)] == []
    assert all(callable(getattr(wb, name)) for name in wb.__all__)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert [link for page, link in links if "://" not in link and not (page.parent / link).exists()] == []


def test_the_files_that_the_architecture_names_exist():
    named = re.findall(r"`([\w/]+(?:\.py|\.toml|/))`", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"))
    folders = [ROOT, ROOT / "workbench", ROOT / "workbench" / "simulation" / "compiler"]
    assert len(named) > 50
    assert [name for name in named if not any((folder / name).exists() for folder in folders)] == []
