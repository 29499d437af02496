"""A playtest workbench for tabletop role-playing rules: write them once, play them, log them, simulate them."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so importing a game loads neither llvmlite, pandas, matplotlib nor ipywidgets.
_MODULES = {
    "BadInput": "core.errors",
    "RuleError": "core.errors",
    "Dice": "core.dice.distribution",
    "load_game": "core.game",
    "placed": "core.lineup",
    "Adventure": "core.adventure",
    "Challenge": "core.lineup",
    "LevelUp": "core.building.level_up",
    "Fight": "play.fight",
    "Journey": "play.journey",
    "replay": "play.replay",
    "read_logs": "logs.reader",
    "simulate": "analysis.simulated.simulate",
    "feel": "analysis.feeling.feel",
    "checkup": "analysis.checkup.checkup",
    "sides_of": "core.encounters.prepared",
    "odds": "analysis.simulated.odds",
    "compare": "analysis.simulated.compare",
    "sweep": "analysis.simulated.sweep",
    "tune": "analysis.simulated.tuning.tune",
    "rank_rulings": "analysis.simulated.rank_rulings",
    "point_values": "analysis.simulated.point_values",
    "pick_values": "analysis.balance.picks.pick_values",
    "rate_foes": "analysis.balance.foes.rate_foes",
    "round_robin": "analysis.simulated.round_robin",
    "search_builds": "analysis.simulated.search_builds",
    "impact": "analysis.balance.impact.impact",
    "learn": "analysis.learned.learn",
    "option_values": "analysis.learned.option_values",
    "load_tactic": "learning.tactic",
    "claim": "analysis.display.claim",
    "claims": "analysis.display.claim",
    "analyse": "analysis.played.playtests",
    "report": "analysis.played.report",
    "reference": "analysis.display.reference",
    "rulebook": "analysis.book.players_book",
    "builder": "widgets.builder",
    "stepper": "widgets.fight.stepper",
    "rule_editor": "widgets.editor.rule_editor",
    "encounter": "widgets.encounter.encounter",
    "explorer": "widgets.explorer",
    "play_page": "widgets.play_page",
    "check_game": "workspace.check_game",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    tracebacks = import_module("workbench.core.code.tracebacks")
    found = getattr(tracebacks.with_short_traceback(import_module)(f"workbench.{_MODULES[name]}"), name)
    if name in ("Fight", "Journey"):
        tracebacks.with_short_tracebacks(found)
    return globals().setdefault(name, found if isinstance(found, type) else tracebacks.with_short_traceback(found))


def __dir__() -> list[str]:
    return __all__
