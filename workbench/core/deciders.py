"""Defines `Decider`, for those who choose and roll without being fighters: the game master, and a side as a group."""

from workbench.core.fighter import Fighter

GAME_MASTER = "Game master"
GAME_MASTERS_SIDE = 1  # so that their enemies are the party
TACTIC_RULE = "game_master_tactic"  # the rule that names their tactic, in a game that declares it
GAME_MASTERS_SCRIPT = "(the game master)"  # the key in `scripts` that marks a tactic that is data as theirs
# Fighters' seats count up from 0, and -1 is nobody's. The sides' seats count down.
GAME_MASTERS_SEAT, FIRST_SIDES_SEAT = -2, -3


class Decider(Fighter):
    """It has a name, a side, a seat and a tactic, but no sheet, and it is never among `table.fighters`."""
