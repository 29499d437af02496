"""Examples, differences, passages and the packet, and the books that come with the workbench."""

import re
from pathlib import Path

import pytest

import workbench as wb
from tests.analysis.book.reading import words, written
from workbench.analysis.book.players_book import PlayersBook, book_of
from workbench.core.model import fields_of
from workbench.games import matrix
from workbench.workspace.new_game import STARTERS, new_game

BOOK = """Add {{ bonus }}.

## Hitting {{ about("attack") }}

Roll {{ die }} and add {{ bonus }}.

{{ example("Hero v Orc", dice={"damage": [6, 1]}) }}

## Axes

{{ axes }} A hatchet has {{ axes.hatchet.edge }}.
"""


def attack(rules, table, me, foe):
    """Every blow deals {bonus} <exactly>."""
    foe.hp -= rules.bonus
    table.tell("damage", me, "A tap", taken=rules.bonus, target=foe)


def test_an_example_is_played_under_the_rules_that_are_given():
    rules = written(BOOK)
    assert "Hero: Up (HP 87). Orc: Up (HP 32)." in words(wb.rulebook(rules).body)
    assert "Hero: Up (HP 84). Orc: Up (HP 29)." in words(wb.rulebook(rules.replace(bonus=5)).body)
    assert "Hero: Up (HP 88). Orc: Up (HP 38)." in words(wb.rulebook(rules.with_rule(attack)).body)
    assert "Under these rules Hero's damage cannot be 6" in words(wb.rulebook(rules.replace(die="d4")).body)


def test_what_a_variant_cannot_play_says_why():
    text = words(wb.rulebook(matrix.Rules(weapons=())).body)
    assert "These rules cannot play it." in text
    assert "Rebel cannot be played under these rules. " in text
    assert "Weapons: pistol is removed." in text


def test_differences_are_at_the_top_and_in_place():
    rules = written(BOOK).replace(bonus=3, axes=()).with_rule(attack).named("soft", "Too deadly,\nso far.")
    book = wb.rulebook(type(rules).load(rules.save(), rules))
    house = "House rule for attack. Every blow deals 3 <exactly>."
    assert f"usual rules · soft Too deadly, so far. {house} Bonus is 3 instead of 2." in words(book.welcome())
    passage = book.passage("bonus")
    assert (passage.title, passage.anchor) == ("Hitting", "book-hitting")
    assert words(passage.html).startswith(house)
    assert words(passage.html).endswith("Bonus is 3 instead of 2. Added to damage. Roll d6 and add 3.")
    assert "Too deadly" not in wb.rulebook(rules.replace(bonus=4)).body


def test_every_rule_and_row_has_a_passage():
    book = book_of(written(BOOK))
    assert words(book.passage("Ties").html) == "Ties mine · Who wins a tie."
    assert (words(book.passage("hatchet").html), book.passage("ties").anchor) == ("Edge hatchet 1", "")
    assert f'id="{book.passage("hatchet").anchor}"' in book.body
    assert book.passage("nothing") is None


def test_what_has_changed_since_a_log():
    def since(rules):
        return words(wb.rulebook(rules, since="logs").body).partition("last played ")[2].partition(" Different")[0]

    rules = written(BOOK)
    played = rules.replace(bonus=3).with_rule(attack)
    wb.Fight(played, *rules.game.roster.values(), seed=1, log="logs").finish()
    assert since(played) == ""
    assert (
        since(rules.replace(bonus=4)) == "Bonus is 4 instead of 3. Added to damage. The house rule for attack is gone."
    )
    edited = written(BOOK, more="def is_out(rules, fighter): return fighter.hp <= 1")
    assert since(edited.replace(bonus=3).with_rule(attack)).startswith("The designer has changed how the game works")


def test_a_book_from_docstrings():
    rules = written(None, more='def is_out(rules, fighter):\n    """Out below {bonus}."""\n    return fighter.hp < 2')
    text = words(wb.rulebook(rules).body)
    for part in ("d6 means one 6-sided die", "HP Hit points.", "Is out. Out below 2.", "hatchet 1", "Hero rolls d6"):
        assert part in text


def test_the_packet():
    book = wb.rulebook(matrix.Rules())
    page = book.save_packet("p.html", "Rebel, Adept", {"Lobby": "Rebel v 3 Guard, Agent"}).read_text("utf-8")
    titles = ["Fudge: The Matrix", "Summary", "Rebel", "Adept", "Name:", "Encounters", "How was it?"]
    assert re.findall("<h1>(.*?)</h1>", page) == titles
    assert "Lobby 3 × Guard, Agent Guard 4Physique" in words(page)
    assert not re.search(r"<script|https?://", page)
    with pytest.raises(wb.BadInput, match=r"must end in \.html"):
        book.save("rules.pdf")


def test_a_packet_explains_traits_and_leaves_room_for_any_hero():
    new_game(Path.cwd(), "d20", "d20")
    page = wb.rulebook(wb.load_game("d20").Rules()).save_packet("p.html").read_text("utf-8")
    parts = re.split("<h1>(.*?)</h1>", page)
    pages = dict(zip(parts[1::2], map(words, parts[2::2]), strict=True))
    assert "you regain d8 and your level" in pages["Fighter"]
    assert "use your reaction" not in pages["Fighter"]  # Parry comes at level 2.
    assert "Regain 6 hit points" in pages["Encounters"].partition("What they can do")[2]
    assert "Hit points Armor Initiative Attack Difficulty In play HP Armor Mana" in pages["Name:"]


def test_an_example_ends_with_the_clocks_and_boxes():
    new_game(Path.cwd(), "pool", "pool")
    text = words(wb.rulebook(wb.load_game("pool").Rules()).body)
    assert "Lookout: In (Stress [x] [2] [3]). Job 2 of 8, Alarm 1 of 4, Heat 1." in text


@pytest.mark.parametrize("name", ["matrix", "supers", *STARTERS])
def test_our_books_mention_every_rule_and_have_words_for_every_switch(name):
    if name in STARTERS:
        new_game(Path.cwd(), name, name)
    rules = wb.load_game(name).game.rules()
    book = wb.rulebook(rules)
    assert book.unmentioned == []
    assert set(re.findall('href="#([^"]*)', book.body)) <= set(re.findall(' id="([^"]*)', book.body))
    for at in range(3):
        fields = fields_of(type(rules)).values()
        options = {each.name: each.choices or (True, False) for each in fields if each.choices or each.kind is bool}
        PlayersBook(rules.replace(**{name: each[at % len(each)] for name, each in options.items()}), is_strict=True)


def test_the_matrix_books_round_comes_out_as_it_does_by_hand():
    """The Guard takes 4 Stun twice, which is 3 steps and a penalty of 2, and so recovers 4 - 2 of the 8."""
    assert "Brawler: Scratch (Stun 2). Guard: Hurt (Stun 6)." in words(wb.rulebook(matrix.Rules()).body)
