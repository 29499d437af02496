"""Whatever a fight holds comes back from its log."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, brawl, state
from workbench.games import matrix
from workbench.workspace.new_game import new_game

KINDS = """
import dataclasses, enum
from typing import NamedTuple
class Mood(enum.Enum):
    GRIM = 1
class Wound(NamedTuple):
    place: str
@dataclasses.dataclass
class Pack:
    arrows: dict
"""


def game_with_a_lasting_value(home, annotation="object"):
    module, _ = new_game(home, "mine")
    text = module.read_text(encoding="utf-8")
    field = f"    agility: int\n    kept: {annotation} = tracked(None, lasting=True)\n"
    module.write_text(text.replace("    agility: int\n", field) + KINDS, encoding="utf-8")
    return wb.load_game("mine")


def second_fight(game, value):
    first = wb.Fight(game.Rules(), *game.roster.values(), seed=1).finish()
    first.fighter(first.survivors()[0].name).kept = value
    return wb.Fight(game.Rules(), first.survivors(), game.roster["Knight"], seed=1, log="playtest-logs").finish()


@pytest.mark.parametrize(
    "make",
    [
        lambda game: {1: 4, (2, 3): [None, 0.5], "is": {"a", "b"}},
        lambda game: (frozenset("ab"), Counter("aab"), defaultdict(list, {1: [2]}), wb.Dice("d10/2").rounded_up),
        lambda game: [game.Mood.GRIM, game.Wound("arm"), game.Pack({1: 2}), game.roster["Knight"]],
    ],
)
def test_a_lasting_value_of_any_plain_kind(home, make):
    game = game_with_a_lasting_value(home)
    kept = wb.Fight.resume(second_fight(game, make(game)).path, game.Rules()).fighters[0].kept
    assert (kept, list(map(type, kept))) == (make(game), list(map(type, make(game))))


def test_a_lasting_value_that_no_log_can_hold_is_named(home):
    with pytest.raises(ValueError, match="the lasting value kept holds a function"):
        second_fight(game_with_a_lasting_value(home), lambda: 1)


def test_a_lasting_dict_in_format_1_gets_its_keys_back(home):
    game = game_with_a_lasting_value(home, "dict[int, int]")
    path = second_fight(game, {1: 4}).path
    text = path.read_text(encoding="utf-8").replace('{""is"":""dict"",""items"":[[1,4]]}', '{""1"":4}')
    assert '{""1"":4}' in text
    path.write_text(text.replace("\n2,mine", "\n1,mine"), encoding="utf-8")
    assert wb.Fight.resume(path).fighters[0].kept == {1: 4}


def test_a_large_rule_change_fits_a_spreadsheets_cells():
    more = [matrix.Weapon(name=f'w"{at}, é', attribute="melee", damage=3, deals="Stun") for at in range(2_000)]
    fight = brawl(2, log="playtest-logs")
    fight.change_rules(weapons=more)
    again = wb.Fight.resume(fight.path).finish()
    assert fight.story[-1].endswith("And 2,001 more.")
    assert max(map(len, fight.path.read_bytes().splitlines())) < 32_767
    assert wb.Fight.resume(again.path).rules.weapons == tuple(more)
    assert (wb.read_logs().problems.empty, "part" in wb.read_logs().events.kind.tolist()) == (True, False)


@pytest.mark.slow
def test_ctrl_c_at_any_line_of_committing_leaves_a_whole_log():
    """Every line that runs once a step has been worked out is interrupted in turn."""
    watched = ("fight.py", "journal.py", "timeline.py", "writing.py", "text.py")

    def interrupted(fight, at):
        seen = Counter()

        def trace(frame, event, argument):
            if Path(frame.f_code.co_filename).name not in watched or "<" in frame.f_code.co_name:
                return None
            seen[frame.f_code, frame.f_lineno] += 1
            if len(seen) == at:
                raise KeyboardInterrupt
            return trace

        sys.settrace(trace)
        try:
            fight.finish_round()
        except KeyboardInterrupt:
            return True
        finally:
            sys.settrace(None)
        return False

    for at in range(1, 500):
        fight = brawl(2, sides=(ANN, BEN), log=f"logs/{at}", out_at=6)
        if not interrupted(fight, at):
            break
        fight.auto()
        assert (state(wb.Fight.resume(fight.path)), fight.warning) == (state(fight), ""), at
    assert 50 < at < 499
