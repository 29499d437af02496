"""The manual's examples run and give what they say, its links lead somewhere, and its API page matches the code."""

import re
from fractions import Fraction

import pytest

import workbench as wb
from tests import api_page
from tests.manual import ROOT, TUTORIAL, agrees, blocks, follow
from workbench.games import matrix

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_a_pages_examples_run_and_give_what_they_say(home, page):
    wrong, values = follow(page)
    assert (wrong, values != []) == ([], True)
    for game in home.glob("games/*.py"):
        assert len(game.read_text(encoding="utf-8").splitlines()) < 150
        if page != TUTORIAL:  # which checks its own
            assert wb.check_game(game.stem, fights=4).endswith("the same compiled and interpreted.")


def test_a_wrong_result_is_noticed(home):
    (page := home / "page.md").write_text("```python\n1 + 1  # gives 2\nlen(\n    'ab'\n)  # gives 3\n```\n", "utf-8")
    assert follow(page)[0] == ["len('ab') gives 2, and not 3"]
    assert [agrees(Fraction(5, 12), each) for each in ("41.7%", "0.42", "5/12", "41.6%", "5")] == [1, 1, 1, 0, 0]
    assert [agrees("Ann wins 3", each) for each in ("Ann…3", "…wins…", "Ann", "Bo…")] == [1, 1, 0, 0]


def test_every_stated_result_is_where_it_is_checked():
    """One inside a function or a loop would not be."""
    lines = [line for page in PAGES for block in blocks(page) for line in block.splitlines() if "# gives" in line]
    assert [line for line in lines if line[0] == " " or "  # gives " not in line] == []
    assert [page.name for page in PAGES if re.search(r"(?m)^assert ", "".join(blocks(page)))] == [], "Write # gives"


def test_the_variant_in_the_manual_loads(home):
    (home / "shown.toml").write_text(blocks(ROOT / "docs" / "log-format.md", "toml")[0], encoding="utf-8")
    assert len(matrix.Rules.load("shown.toml").differences()) == 4


def test_the_api_page_matches_the_code():
    listed = api_page.PAGE.read_text(encoding="utf-8")
    assert sorted(map(".".join, api_page.ENTRY.findall(listed))) == sorted(api_page.public_names())
    assert listed == api_page.rewritten(), "Run python -m tests.api_page"
    assert all(callable(getattr(wb, name)) for name in wb.__all__)


def headings(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", prose)]


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`\[.*?`", "", page.read_text(encoding="utf-8"))  # leaves out examples of links
        for file, heading in re.findall(r"\]\((?!\w+://)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            if not target.exists() or (heading and headings(target).count(heading) != 1):
                broken.append(f"{page.name}: {file}#{heading}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}" not in PAGES[0].read_text(encoding="utf-8")] == []


def test_the_files_that_the_architecture_names_exist():
    named = re.findall(r"`([\w/]+(?:\.py|\.toml|/))`", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"))
    folders = [ROOT, ROOT / "workbench", ROOT / "workbench" / "simulation" / "compiler"]
    assert len(named) > 50
    assert [name for name in named if not any((folder / name).exists() for folder in folders)] == []
