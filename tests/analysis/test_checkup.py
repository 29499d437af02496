"""The checkup finds each planted flaw, finds none in a sound game, and keeps to its budget."""

import re
from functools import cache

import pytest

import workbench as wb
from tests import ailing
from workbench import core
from workbench.analysis.checkup import checkup as module
from workbench.analysis.checkup.allowance import Allowance
from workbench.analysis.checkup.checks import builds
from workbench.analysis.checkup.examination import Examination
from workbench.analysis.checkup.finding import KINDS, Finding, by_cause
from workbench.cli import main
from workbench.games import supers

SOUND = ailing.Rules()


def quick(rules, only, **more):
    return wb.checkup(rules, budget=6_000, only=only, engine="interpreted", threads=1, **more)


@cache
def planted(kind):
    is_watched = kind in ("out before acting", "idle", "first mover", "death spiral")  # the rest would go on a cure
    return wb.checkup(
        ailing.Rules(**ailing.FLAWS[kind]), budget=12_000 if is_watched else 120_000, only=kind, threads=1
    )


def run(python, rules):
    """Runs a finding's lines, and returns what the last gives."""
    names, (*start, last) = {"wb": wb, "rules": rules}, python.splitlines()
    exec("\n".join(start), names)
    return eval(re.sub(r"fights=[\d_]+", "fights=40", last), names)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ailing.FLAWS)
def test_a_planted_flaw_is_found_once_with_a_fight_and_a_line_that_runs(kind):
    found, rules = planted(kind), ailing.Rules(**ailing.FLAWS[kind])
    assert list(found.table.kind) == [kind]
    named = {"must-have": "“keen”", "trap": "“grim”", "combo": "“left”", "stall": "plate", "broken build": "guard"}
    named |= {"dead option": "“flourish”", "always right": "“high”", "idle": "Pip", "out before acting": "Pip"}
    assert named.get(kind, "Lucky" if kind == "ruling" else "") in found.table.finding[0]
    if kind == "error":
        with pytest.raises(wb.RuleError, match="bonus //= 0"):
            run(found.findings[0].python, rules)
        with pytest.raises(wb.RuleError, match="bonus //= 0"):
            found.fight().auto()
    else:
        assert found.fight(kind).story
        assert run(found.findings[0].python, rules).sentence


def test_every_kind_has_a_planted_flaw():
    assert {*ailing.FLAWS, "unused rule"} == {*KINDS}


@pytest.mark.slow
def test_a_sound_game_has_no_findings():
    found = wb.checkup(SOUND, budget=600_000, threads=1)
    assert not found.findings and found.sentence == "Nothing was found wrong with ailing: 15 checks found nothing."
    assert "“wears” is not judged" in repr(found)


@pytest.mark.slow
def test_a_cure_ends_the_stall_and_comes_with_its_impact():
    (finding,) = planted("stall").findings
    armored = ailing.ANN.replace(wears="plate")
    assert wb.simulate(finding.cure.rules, armored, armored, fights=500).unfinished < 0.05
    assert "plate's points 5, in place of 7" in finding.cure.sentence and finding.cure.impact.moved
    names = {"wb": wb, "rules": ailing.Rules(**ailing.FLAWS["stall"])}
    exec(finding.cure.python.rpartition("\n")[0], names)
    assert names["cure"].rules == finding.cure.rules


@pytest.mark.slow
def test_a_budget_of_fights_gives_the_same_page_again():
    again = wb.checkup(ailing.Rules(**ailing.FLAWS["stall"]), budget=120_000, only="stall", threads=2)
    assert again.to_html() == planted("stall").to_html()


@pytest.mark.slow
def test_it_finds_the_uncapped_reflexes_and_the_incantation():
    levels, powers = wb.checkup(supers.Rules(), budget=50_000, only="broken build").findings
    assert "rebuilt with reflexes" in levels.sentence and "incantation" in powers.sentence


def test_an_option_that_no_script_takes_is_tried(home):
    rules = ailing.Rules(flourish=True, applause=0)
    found = quick(rules, "error")
    (finding,) = found.findings
    assert "chooses “flourish”" in finding.sentence and "1 // rules.applause" in finding.evidence
    with pytest.raises(wb.RuleError, match="ZeroDivisionError"):
        exec(finding.python, {"wb": wb, "rules": rules})
    assert "flourish" in found.fight().question.options


def own_game(name, **parts):
    class Rules(ailing.Rules):
        pass

    class Character(ailing.Character):
        pass

    cast = [Character(name="Ann", skill=5, guard=1), Character(name="Orc", skill=6)]
    core.Game(name=name, rules=Rules, **ailing.PARTS | {"character": Character, "characters": cast} | parts)
    return Rules


def test_a_build_that_raises_is_cut_down_to_the_change_that_matters():
    def enter(rules, sheet):
        return ailing.enter(rules, sheet.replace(skill=sheet.skill // sheet.skill))

    (finding,) = quick(own_game("brittle", enter=enter, encounters={"Duel": "Ann v Orc"})(), "error").findings
    assert finding.sentence.endswith("Rebuilt Ann is Ann with skill 0, which is legal.")


def test_an_easy_encounter_is_evened_up_for_a_check_that_needs_a_close_one():
    rules = own_game("easy", encounters={"Rout": "2 Ann v Orc"})(health=2, opening=12, luck=1)
    found = wb.checkup(rules, budget=2_000, only="ruling", engine="interpreted", threads=1)
    assert found.checks.about[0].endswith("of the 1 tried in 1 evened-up encounter.")
    wins = wb.simulate(rules, *wb.sides_of(rules, "Rout"), fights=40, engine="interpreted").wins[0]
    assert wins > 0.8 and f"Rout: the party won {40 * wins:.0f} of 40" in repr(found)


def test_a_build_is_compared_only_with_characters_of_its_level():
    class Rules(ailing.Rules):
        pass

    class Character(ailing.Character):
        level: int = core.level("Their level", 1, 1, 9)

    cast = [Character(name=name, skill=6, level=level) for name, level in (("Ann", 5), ("Bo", 5), ("Cy", 4))]
    own = {"character": Character, "characters": cast, "encounters": {}}
    core.Game(
        name="risen", rules=Rules, advance=lambda rules, sheet, level: sheet.replace(level=level), **ailing.PARTS | own
    )
    assert builds._rivals(Examination(Rules(), Allowance(1, None), 1, "interpreted", 1), cast[0]) == cast[:2]


def test_a_rule_that_nothing_reads_is_found_and_users_text_stays_text(home):
    class Rules(ailing.Rules):
        morale: int = core.stated(3, "Never read")

    class Character(ailing.Character):
        pass

    own = {"character": Character, "characters": [Character(name="Ann")], "encounters": {}}
    core.Game(name="forgetful", title="<b>Mine</b>", rules=Rules, **ailing.PARTS | own)
    found = quick(Rules(), "unused rule")
    assert list(found.table.finding) == ["“morale” is declared, but nothing reads it, so changing it does nothing."]
    page = found.save("page.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Mine" in page and "<b>Mine" not in page and "http" not in page


def test_a_failing_check_does_not_cost_the_rest_and_an_interrupt_keeps_what_was_found(monkeypatch):
    def finds(exam):
        exam.findings.append(Finding("idle", "Pip idles.", "", ""))

    def interrupted(exam):
        raise KeyboardInterrupt

    steps = {"error": lambda exam: 1 / 0, "idle": finds, "stall": interrupted, "trap": finds}
    monkeypatch.setattr(module, "CHECKS", [module.Check((kind,), step, 1) for kind, step in steps.items()])
    monkeypatch.setattr(module, "first_look", lambda exam, with_survey: None)
    found = quick(SOUND, None)
    states = dict(zip(found.checks.kind, found.checks.state, strict=True))
    assert states == {"error": "failed", "idle": "found", "stall": "no time", "trap": "no time"}
    assert "ZeroDivisionError" in repr(found) and "It was interrupted" in found.note


def test_rules_that_do_not_compile_get_fewer_checks_and_are_told_so():
    found = quick(SOUND, ["foregone", "dead option", "broken build"])
    assert set(found.checks.state) == {"does not apply"} and "so they got fewer checks" in found.note


def test_the_clock_stops_it(monkeypatch):
    """Each look at the clock takes a second, so the test does not depend on the machine."""
    from workbench.analysis.checkup import allowance

    ticks = iter(range(10**6))
    monkeypatch.setattr(allowance, "time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    found = wb.checkup(SOUND, minutes=1, engine="interpreted", threads=1)
    assert "no time" in set(found.checks.state) and next(ticks) < 200 and not found.findings


def test_time_that_later_checks_leave_goes_to_one_that_ran_out(monkeypatch):
    def slow(exam):
        exam.allowance.grant(20_000, 20_000)  # twenty seconds' worth
        return "All is well"

    checks = [module.Check(("idle",), slow, 1), module.Check(("trap",), lambda exam: "So is this", 50)]
    monkeypatch.setattr(module, "CHECKS", checks)
    monkeypatch.setattr(module, "first_look", lambda exam, with_survey: None)
    assert list(wb.checkup(SOUND, minutes=1).checks.state) == ["sound", "sound"]


def test_the_effects_of_one_cause_are_one_finding():
    kinds = {"foregone": "Ann", "idle": "Ann", "death spiral": "Ann", "first mover": "Ann", "out before acting": "Pip"}
    causes = by_cause(Finding(kind, "", "", "", subjects=[who]) for kind, who in kinds.items())
    assert [(each.kind, [one.kind for one in each.effects]) for each in causes] == [
        ("death spiral", ["first mover", "foregone"]),
        ("out before acting", []),
        ("idle", []),
    ]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"minutes": 0}, "minutes is 0"),
        ({"minutes": float("nan")}, "minutes is nan"),
        ({"budget": 10}, "budget, which counts fights"),
        ({"only": "stalls"}, "Did you mean 'stall'"),
        ({"only": []}, "names no kind"),
    ],
)
def test_bad_input_is_refused(given, words):
    with pytest.raises(wb.BadInput, match=words):
        wb.checkup(SOUND, **given)


@pytest.mark.slow
def test_the_command_finds_the_riot_gear_stall_and_writes_the_page(home, capsys):
    assert main(["checkup", "matrix", "--to", "page.pdf"]) == 2
    assert main(["checkup", "matrix", "--budget", "15000", "--only", "stall"]) == 0
    assert "riot gear" in capsys.readouterr().out
    assert "riot gear" in (home / "matrix-checkup.html").read_text(encoding="utf-8")
