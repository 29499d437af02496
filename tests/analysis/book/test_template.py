"""A designer's Markdown, filled in from the rules."""

import re
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.analysis.book.reading import words, written
from workbench.analysis.book.conversion import template_in
from workbench.analysis.book.players_book import book_of


def text_of(rules):
    return re.search(r'(?s)id="book-opening">(.*?)</section>', wb.rulebook(rules).body)[1].strip()


def test_values_follow_the_rules_and_the_book_is_no_part_of_their_version():
    rules = written("Roll **{{ die }}**+{{ rules.bonus * 2 }} within {{ REACH }}, edge {{ axes.hatchet.edge }}.")
    assert text_of(rules) == "<p>Roll <strong>d6</strong>+4 within 5, edge 1.</p>"
    assert "<strong><mark>d8</mark></strong>+4" in text_of(rules.replace(die="d8"))
    assert wb.rulebook(rules).unmentioned == ["ties"]
    assert written(None).version == rules.version


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("a\n{% if bonus %}\nb\n{% else %}\nc\n{% endif %}\nd", "<p>a b d</p>"),
        ("a\n{% if not bonus %}\nb\n{% endif %}\n\nd", "<p>a</p><p>d</p>"),
        ("1. a\n{% if not bonus %}\n2. b\n{% endif %}\n3. c", "<ol><li>a</li><li>c</li></ol>"),
        ("{% if bonus %}{% set n = 1 %}{% endif %}\n{{ n }}", "<p>1</p>"),
        ("-\xa0a\xa0{{\xa0bonus }}", "<ul><li>a\xa02</li></ul>"),
        ("{% for n in range(2) %}\n- {{ n }}\n{% endfor %}", "<ul><li>0</li><li>1</li></ul>"),
        ("{% if not bonus %}\n## No\n{% elif ties == 'mine' %}\nyes\n{% endif %}", "<p>yes</p>"),
        (
            "| n |\n|---|\n{% for n in (1, 2) %}\n| {{ n | abs }} |\n{% endfor %}\n| end |",
            "<table><thead><tr><th>n</th></tr></thead>"
            "<tbody><tr><td>1</td></tr><tr><td>2</td></tr><tr><td>end</td></tr></tbody></table>",
        ),
    ],
)
def test_a_tag_on_its_own_line_leaves_paragraphs_lists_and_tables_whole(markdown, html):
    assert text_of(written(markdown)) == html


def test_a_fraction_is_written_as_a_person_would():
    assert text_of(written("{{ bonus / 2 }} {{ die.mean }} {{ -bonus / 3 }}")) == "<p>1 3.5 −0.666667</p>"


def test_a_link_reaches_its_heading():
    links = "[a](#Über-&-out) [b](#add-2-more) [c](#über-out-2)"
    body = wb.rulebook(
        written(links + "\n## Über & *out* {{ about('ties') }}\n## Add {{ bonus }} more\n## Über out")
    ).body
    anchors = ["book-über-out", "book-add-2-more", "book-über-out-2"]
    assert re.findall('href="#([^"]*)', body)[:3] == re.findall(' id="([^"]*)', body)[1:] == anchors


def test_names_and_typed_html_stay_text():
    rules = written(
        "<script>x</script>\n\n[a](javascript:x)\n\n{% for each in axes %}{{ each }}{% endfor %}\n\n{{ axes }}"
    )
    body = wb.rulebook(rules.named("<i>v</i>", "<img src=x>")).body
    assert not re.search("<script|<b>axe|<em>|<img|<i>v|javascript:", body)
    assert words(body).count("*big* <b>axe</b> {{ die }}") == 2


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("{{ bonsu }}", "There is no rule or helper called 'bonsu'. Did you mean 'bonus'"),
        ("{% if false %}{{ gone }}{% endif %}", "There is no rule or helper called 'gone'"),
        ("{% if false %}{{ axes.hatchet.egde }}{% endif %}", "There is no cell of hatchet called 'egde'"),
        ("{% for each in axes %}{{ each.weight }}{% endfor %}", "There is no cell of hatchet called 'weight'"),
        ("{{ 1 if ties == 'theirs' }}", "There is no choice of ties called 'theirs'"),
        ("{{ about('tise') }}", "There is no rule 'tise'"),
        ("{{ stat_block('Elf') }}", "There is no character 'Elf'"),
        ("{{ bonus // 0 }}", "ZeroDivisionError"),
        ("{{ bonus\n\n{{ bonus }}", "this {{ is never closed"),
        ("{% if bonus %}", "Unexpected end of template"),
        ("{{ die.__class__ }}", "access to attribute '__class__'"),
        ("{{ rules.save('x') }}", "There is no rule 'save'"),
        ("{% include 'x' %}", "a book is one file"),
        ("{{ sheet }}", "this is a helper"),
        ("[a]({{ bonus }})", "{{ bonus }} is in a link's address"),
        ("[a](#titel)", "There is no heading to link to called 'titel'. Did you mean 'title'"),
        ("![a](map.png)", "map.png: there is no such file"),
        ("![a](https://example.org/map.png)", "the picture 'https://example.org/map.png' must be a file"),
        ("{{ example('Hero v Orc', dice={'damage': 9}) }}", "the example cannot be played"),
        ("{{ example('Hero v Orc', dice={'dmg': 1}) }}", "the example cannot be played. Nothing asks for its dmg"),
    ],
)
def test_a_fault_is_given_with_its_line(markdown, message):
    rules = written("# Title\r\n\r\n{# two\nlines #}\n- a {{ bonus }}\n\n" + markdown)
    with pytest.raises(wb.BadInput, match=re.escape(f"tiny.md, line 7: {message}")):
        wb.rulebook(rules)


def test_a_screen_gets_the_docstrings_book_when_the_file_is_missing():
    rules = written("")
    with pytest.raises(wb.BadInput, match=r"tiny\.md: it is empty"):
        wb.rulebook(rules)
    Path("games/tiny.md").unlink()
    assert "tiny.md: there is no such file." in words(book_of(rules).body)
    assert "Bonus 2 · Added to damage." in words(book_of(rules).body)


def test_a_converted_file_needs_neither_a_markdown_library_nor_its_pictures(monkeypatch):
    rules = written("![map](map.png) Add *{{ bonus }}*.")
    Path("games/map.png").write_bytes(b"png")
    Path("games/tiny.md").write_text(template_in(Path("games/tiny.md")), encoding="utf-8")
    Path("games/map.png").unlink()
    monkeypatch.setitem(sys.modules, "mistune", None)
    picture = '<img src="data:image/png;base64,cG5n" alt="map" />'
    assert text_of(rules.replace(bonus=4)).endswith(f"<p>{picture} Add <em><mark>4</mark></em>.</p>")


def test_check_game_gives_the_line_of_a_name_that_is_gone():
    with pytest.raises(AssertionError, match=r"tiny\.md, line 2: There is no rule or helper called 'reach'"):
        wb.check_game(written("Hit.\n{{ reach }}"))
