"""A playtest workbench for tabletop role-playing rules: write them once, play them, log them, simulate them."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that importing a game costs neither Numba, pandas, matplotlib nor ipywidgets.
_HOMES = {
    "BadInput": "core.errors",
    "RuleError": "core.errors",
    "Dice": "core.dice",
    "load_game": "core.registry",
    "Fight": "play.fight",
    "replay": "play.replay",
    "read_logs": "logs.reading",
    "simulate": "analysis.simulating",
    "odds": "analysis.exact",
    "compare": "analysis.comparing",
    "sweep": "analysis.sweeping",
    "rank_rulings": "analysis.rulings",
    "point_values": "analysis.balance",
    "round_robin": "analysis.balance",
    "search_builds": "analysis.builds",
    "claim": "analysis.claims",
    "analyse": "analysis.playtests",
    "report": "analysis.reporting",
    "reference": "analysis.rules_reference",
    "builder": "widgets.building",
    "stepper": "widgets.stepping",
    "rule_editor": "widgets.editing",
    "explorer": "widgets.exploring",
    "play_page": "widgets.page",
    "check_game": "workspace.conformance",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
