"""A version leaves out only what is certainly wording, and never judges code by how it is spelt."""

import pytest

import workbench as wb
from tests.core.code.cells import cell
from tests.tiny import tiny
from workbench.core.code.syntax import COUNTED_AT, TELLING
from workbench.core.rules import game_code_of

TOLD = '\n    table.tell("exposed", foe, "{lost}", lost=lost)'


def edited(values, **parts):
    """Loads the tiny game once for each value, which stands in for `$`."""
    return [tiny(**{name: text.replace("$", str(value)) for name, text in parts.items()}) for value in values]


def method(name, parameters="amount"):
    return f"def {name}(self, {parameters}):\n        self.bonus -= int(amount)\n        return 1"


@pytest.mark.parametrize(
    "parts",
    [
        *({"fighter": method(name), "after": f"lost = foe.{name}($)" + TOLD} for name in ("strip", "get", "split")),
        {"top": "N = $", "fighter": method("strip"), "after": "lost = foe.strip(N)" + TOLD},
        {"fighter": method("strip").replace("int(amount)", "$"), "after": "print(foe.strip(0))"},
        {"fighter": method("tell", "what, whom, amount"), "after": "foe.tell('orders', me, '$')"},
        {"fighter": method("tell_attack", "whom, amount, hit"), "after": "foe.tell_attack(me, $, True)"},
        {"fighter": "@property\n    def worn(self):\n        self.bonus -= $", "after": "lost = foe.worn" + TOLD},
        {"fighter": "worn = property(None, lambda self, n: setattr(self, 'bonus', -$))", "after": "foe.worn = 1"},
        {"top": "def sap(it):\n    it.bonus -= $\n    return 0", "after": "lost = max([foe], key=sap)" + TOLD},
        {"after": "story = '$'\n    foe.bonus -= int(story)\n    table.tell('aside', me, story)"},
        {"after": "words = '$'\n    story = words\n    foe.bonus -= int(story)\n    table.tell('aside', me, words)"},
        {"after": "story = '$'\n    foe.bonus -= int(locals()['story'])\n    table.tell('aside', me, story)"},
        {
            "top": "class Curse:\n    def update(self, it): it.bonus -= $\nEFFECTS = {'curse': Curse()}",
            "after": "EFFECTS['curse'].update(foe)",
        },
        {
            "top": "class Cursed:\n    def __setitem__(self, key, it): it.bonus -= $\nCURSED = Cursed()",
            "after": "CURSED[me.name] = foe",
        },
        {
            "top": "class Band:\n    def __init__(self, n): self.n = n\n    @property\n"
            "    def up_to(self): return 6 - 6 * $ if self.n == 0 else 9\nBANDS = [Band(0), Band(1)]",
            "after": "foe.bonus -= table.roll_on(me, 'band', 'd6', BANDS).n",
        },
    ],
)
def test_games_that_play_differently_have_different_versions(parts, capsys):
    found = []
    for value in (0, 1):
        ((game, hero, orc),) = edited([value], **parts)
        fight = wb.Fight(game.Rules(), hero, orc, seed=1).finish()
        found.append((game.Rules().version, fight.fighter("Orc").bonus < 0))
    (one, was_sapped), (other, is_sapped) = found
    assert (was_sapped, is_sapped, one == other) == (False, True, False)


def test_a_global_that_such_a_method_reads_is_watched_and_copied():
    game, hero, orc = tiny(top="N = [0]", fighter=method("strip"), after="lost = foe.strip(N[0])" + TOLD)
    version, fight = game.Rules().version, wb.Fight(game.Rules(), hero, orc, seed=1)
    game.N[0] = 1
    assert (game.Rules().version == version, fight.finish().fighter("Orc").bonus) == (False, 0)


def test_a_house_rule_that_calls_the_games_own_tell_keeps_its_words():
    rules = tiny(fighter=method("tell", "what, whom, amount"))[0].Rules()
    text = "def attack(rules, table, me, foe): foe.tell('orders', me, '%d')"
    assert len({rules.with_rule(cell(text % n).attack).house_rules["attack"] for n in (0, 1)}) == 2


@pytest.mark.parametrize(
    "after",
    [
        "table.tell('aside', me, '{who} $')",
        "table.tell('aside', me, '$' if taken > 3 else f'{me.name.title()} $')",
        "table.tell('aside', me, '$ ' + me.name + ' $' * taken + ' $ %d' % taken + '$ {}'.format(taken))",
        "story: str = '$'\n    if taken > 5:\n        story += ' $'\n    table.tell('aside', me, story)",
        "verb = '$'\n    story = '{who} ' + verb\n    table.tell('aside', me, story)",
        "def inner(n: '$') -> '$':\n        '$'\n        return n\n    inner(1)",
    ],
)
def test_a_storys_words_are_no_part_of_a_version(after):
    assert len({game.Rules().version for game, _, _ in edited(["reels", "sways"], after=after)}) == 1
    assert tuple(COUNTED_AT) == TELLING


@pytest.mark.parametrize(
    ("top", "after"),
    [
        ("HITS = []", "HITS.append(taken)\n    table.tell('aside', me, '{n}', n=len(HITS))"),
        ("HITS = []\nALL = {'hits': HITS}", "HITS.append(taken)\n    print(HITS[-1:])"),
        ("import collections\nHITS = collections.defaultdict(list)", "HITS[me.name].append(taken)"),
        ("HITS = 0", "global HITS\n    HITS += 1\n    if HITS % 999 == 0: print(HITS)"),
        ("class Count:\n    n = 0", "Count.n += 1\n    print(Count.n)"),
        (
            "import dataclasses\n@dataclasses.dataclass\nclass Count:\n    n: int\n    plus: int\nHITS = Count(0, 0)",
            "HITS.n += 1\n    foe.hp -= HITS.plus",
        ),
    ],
)
def test_a_tally_fills_up_and_the_version_stays(top, after, capsys):
    game, hero, orc = tiny(top=top, after=after)
    version = game.Rules().version
    wb.simulate(game.Rules(), hero, orc, fights=3, engine="interpreted")
    tally = getattr(game, "HITS", None) or game.Count
    assert getattr(tally, "n", tally)
    game_code_of(game.Rules).known.clear()  # or the version would not be worked out again
    assert game.Rules().version == version
