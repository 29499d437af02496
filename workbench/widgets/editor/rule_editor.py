"""`rule_editor`: every rule as a control, with its effect on a matchup live beside it."""

from itertools import islice
from typing import Any

import ipywidgets as w
import numpy as np

from workbench.analysis.display.reference import reference
from workbench.analysis.simulated.compare import Comparison
from workbench.core.errors import BadInput, RuleError, whole_number
from workbench.core.files.folders import shown
from workbench.core.files.variants import saved_variants, variant_file
from workbench.core.lineup import Lineup, Side
from workbench.core.model import fields_of
from workbench.core.rules import Rules, checked_rules
from workbench.widgets.editor.live_comparison import LiveComparison
from workbench.widgets.editor.table_editor import table_control
from workbench.widgets.fight.stepper import stepper
from workbench.widgets.parts.controls import Control, Controls
from workbench.widgets.parts.panel import Panel, column, fill, html, notice, render, row, text_box
from workbench.widgets.parts.side_picker import SidePicker

MOST_COLUMNS = 25


def rule_editor(rules: Rules, *sides: Side, fights: int = 20_000) -> "RuleEditor":
    """Change rules and see, for a matchup, the changed ones against `rules`."""
    ready: list[Side] = list(islice(checked_rules(rules).game.roster.values(), 2))
    lineup = Lineup(rules, sides or (ready * 2 or [rules.game.character()] * 2)[:2])
    return RuleEditor(lineup, whole_number("fights", fights, 100, 1_000_000))


class RuleEditor(Panel):
    def __init__(self, lineup: Lineup, fights: int) -> None:
        self._baseline: Lineup | None = lineup
        self._rules, self._may_replace = lineup.rules, ""
        self._live = LiveComparison(fights, self._show_comparison)
        super().__init__()
        self._controls: dict[str, Control] = {}
        self._form, self._playing = column(classes="wb-form wb-scroll"), column()
        self._result, self._differences = html(classes="wb-result"), html()
        self._name, self._saved = (
            text_box("Name this variant", classes="wb-grow"),
            self._watch(w.Dropdown(), self._load),
        )
        self._picker = SidePicker(self, lineup.rules.game, lineup.sides, self._new_matchup)
        title = html(render("title.html", title=lineup.rules.game.title, detail="Rule editor"), "wb-grow")
        reset = self._button("Reset", lambda: self._open_rules(self._rules), "wb-quiet")
        saving = row(
            self._name, self._button("Save variant", self._save, "wb-primary"), self._button("Play it", self._play)
        )
        beside = column(self._result, self._differences, saving, self._message, self._picker.box, classes="wb-beside")
        self.children = [
            self._style,
            row(title, self._saved, reset),
            row(self._form, beside, classes="wb-split"),
            self._playing,
        ]
        self.add_class("wb-editor")
        self._files_changed()
        self._open_rules(lineup.rules)

    @property
    def rules(self) -> Rules:
        """The rules as they stand in the form, to hand to a stepper or a simulation."""
        rules = self._rules.replace(**{name: control.read() for name, control in self._controls.items()})
        return rules.named(self._name.value) if self._name.value.strip() else rules

    def close(self) -> None:
        self._live.ask(None)
        super().close()

    def _files_changed(self) -> None:
        files = saved_variants(self._rules.game.name)
        self._saved.options = [("Load a variant…", None), *((file.stem, file) for file in files)]
        self._saved.index = 0
        before = [list(side) for side in self._picker.sides]
        self._picker.refresh()
        if self._picker.sides != before:
            self._new_matchup()

    def _open_rules(self, rules: Rules) -> None:
        controls, fields = Controls(self, rules, self._refresh), list(fields_of(type(rules)).values())
        fields.append(fields.pop(0))  # max_rounds, which every game inherits, is seldom the point
        fields.sort(key=lambda field: bool(field.row))
        self._controls = {
            field.name: (table_control if field.row else Controls.make)(controls, field, getattr(rules, field.name))
            for field in fields
        }
        fill(self._form, [controls.labelled(field, self._controls[field.name], with_meaning=True) for field in fields])
        self._name.value = self._may_replace = "" if rules is self._rules else rules._name
        self._refresh()

    def _new_matchup(self) -> None:
        self._baseline = None
        self._refresh()

    def _refresh(self) -> None:
        self._live.ask(None)
        try:
            rules = self.rules
            self._differences.value = render("differences.html", differences=rules.differences(self._rules))
            self._baseline = self._baseline or Lineup(self._rules, self._picker.sides)
            changed = Lineup(rules.named(rules._name or "changed"), self._picker.sides)
        except (BadInput, RuleError) as problem:
            self._result.value = notice(str(problem), "error")
            return
        self._result.add_class("wb-stale")
        self._live.ask((self._baseline, changed))

    def _show_comparison(self, answer: Comparison | Exception, is_final: bool) -> None:
        with self._result.hold_sync():
            self._result.remove_class("wb-stale")
            self._result.value = (
                notice(str(answer), "error") if isinstance(answer, Exception) else _chart(answer, is_final)
            )

    def _load(self) -> None:
        if file := self._saved.value:
            self._saved.index = 0
            self._open_rules(type(self._rules).load(file, self._rules))

    def _save(self) -> None:
        name, rules = self._name.value.strip(), self.rules
        if not name:
            raise BadInput("Give the variant a name first.")
        is_taken = variant_file(rules.game.name, name).exists()
        was_warned, self._may_replace = self._may_replace == name, name
        if is_taken and not was_warned:
            self._say(f"There is already a variant named {name}. Save again to replace it.", "warning")
            return
        path = rules.save(name)
        self._announce_files()
        self._say(f"Saved as {shown(path)}.")

    def _play(self) -> None:
        fill(self._playing, [stepper(self.rules, *self._picker.sides)])

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        table = reference(self._rules).table
        rows = table[table.value != ""][["rule", "value", "standing"]].to_numpy().tolist()
        return "Rule editor", ["Rule", "Set to", "Standing"], rows


def _chart(comparison: Comparison, is_final: bool) -> str:
    """Plain HTML, because redrawing a matplotlib chart would take longer than the fights."""
    tallies = [each._tally for each in comparison.simulations]
    lengths = [tally.counts.sum(0)[1:] / tally.fights for tally in tallies]
    last = max(int(np.searchsorted(np.cumsum(each), 0.995)) + 1 for each in lengths)
    width = -(-last // MOST_COLUMNS)
    spread = [[float(each[at : at + width].sum()) for each in lengths] for at in range(0, last, width)]
    outcomes = [(each, name, [tally.share(each) for tally in tallies]) for each, name in comparison._outcomes.items()]
    facts = {"outcomes": outcomes, "spread": spread, "width": width, "tallest": max(map(max, spread))}
    return render("comparison.html", comparison=comparison, is_final=is_final, **facts)
