"""The first notebook charts a fight that was played before its cells were run."""

import pytest

import workbench as wb
from workbench.workspace import notebooks
from workbench.workspace.layout import lay_out


@pytest.mark.parametrize("has_played", [False, True])
def test_it_charts_the_latest_fight_on_disk_and_none_of_the_examples(home, monkeypatch, capsys, has_played):
    lay_out(home)
    monkeypatch.chdir(home / "notebooks")
    game, shown = wb.load_game("matrix"), []
    if has_played:
        wb.Fight(game.Rules(), game.roster["Brawler"], game.roster["Guard"], seed=1, log="playtest-logs").finish()
    table = wb.stepper(game.Rules())
    chart = notebooks.code_cells(notebooks.read(home / "notebooks" / "start.ipynb"))[-1]
    exec(chart.source, {"wb": wb, "table": table, "display": shown.append})
    table.close()
    assert [set(each.table.fighter) for each in shown] == ([{"Brawler", "Guard"}] if has_played else [])
    assert ("Nothing to chart yet" in capsys.readouterr().out) != has_played
