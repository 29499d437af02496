"""Describes a fighter's state and a fight's end, for the story and the log."""

from typing import Any

from workbench.core.adventure import rest_name
from workbench.core.errors import folded
from workbench.core.fighter import Fighter, Scene, condition
from workbench.core.lineup import Challenge, Entrant
from workbench.core.story import named
from workbench.core.table import Table, rulebook_of
from workbench.core.views import Card
from workbench.logs.columns import Record, column_for


def status(fighter: Fighter, card: Card, entrant: Entrant) -> str:
    if entrant.left and fighter.left and not fighter.how_left:
        return f"{card.status}, left behind"
    return (fighter.how_left.capitalize() or "Left") if fighter.left else card.status


def tracked_cells(holder: Fighter | Scene) -> Record:
    values = condition(holder).items()
    return {"game_out" if folded(name) == "out" else column_for(name): named(value) for name, value in values}


def ending_text(table: Table[Any], result: str, winner: int | None) -> str:
    if (rest := rulebook_of(table).rest) and any(rulebook_of(table).challenges):
        called = "called off in" if winner is None else "lost in" if winner else "won in"
        how = {"unfinished": "still unfinished after", "called": called}
        return f"The {rest_name(Challenge(rest))} is {how.get(result, f'{result} in')} round {table.round}"
    if rest:
        return f"The {rest_name(rest)} is over" + (", and nobody is left standing" if result == "lost" else "")
    winners = [each.name for each in table.fighters if each.side == winner and (each.how_left or not each.left)]
    names = ", ".join(winners) if 0 < len(winners) <= 4 else f"Side {(winner or 0) + 1}"
    if not table.round and result != "called":
        return "Over before it began" + ("" if winner is None else f", in favour of {names}")
    return {
        "won": f"{names} {'win' if 1 < len(winners) <= 4 else 'wins'} in round {table.round}",
        "draw": f"A draw in round {table.round}" + ("" if table.standing() else ": nobody is left standing"),
        "lost": f"Lost in round {table.round}",
        "unfinished": f"Still unfinished after round {table.round}",
        "called": f"Called off in round {table.round}" + ("" if winner is None else f", in favour of {names}"),
    }[result]
