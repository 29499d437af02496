"""The rule editor, which has an input for every rule and shows the effect of changes on one matchup."""

import copy
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
import numpy as np

from workbench.analysis.display.reference import reference
from workbench.analysis.estimates import Estimate
from workbench.analysis.player_words import measure_words
from workbench.analysis.simulated.compare import Comparison
from workbench.analysis.simulated.felt.pace import checked_seconds
from workbench.core.adventure import Adventure
from workbench.core.errors import BadInput, RuleError, whole_number
from workbench.core.figures.measures import Measures, Seconds
from workbench.core.files.folders import shown
from workbench.core.files.shelf import variant_shelf
from workbench.core.game import own_rules
from workbench.core.lineup import Lineup, Side
from workbench.core.model import fields_of
from workbench.core.rules import Rules, doubts_about
from workbench.play import Fight
from workbench.widgets.editor.gear_picker import GearPicker
from workbench.widgets.editor.impact_box import ImpactBox
from workbench.widgets.editor.live_comparison import LiveComparison
from workbench.widgets.editor.measure_picker import MeasurePicker
from workbench.widgets.editor.table_editor import table_input
from workbench.widgets.fight.stepper import stepper
from workbench.widgets.parts.elements import column, fill, html, notice, render, row, text_box
from workbench.widgets.parts.head_counts import HeadCounts, first_sides
from workbench.widgets.parts.inputs import Input, Inputs, form_style
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.side_picker import SidePicker
from workbench.widgets.parts.variant_list import variant_labels

MOST_COLUMNS = 25


def rule_editor(
    rules: Rules,
    *sides: Side | Adventure,
    fights: int = 20_000,
    measures: Measures = (),
    seconds: Seconds | None = None,
) -> "RuleEditor":
    """Edit rules, and compare them with `rules` in one matchup. `measures` and `seconds` are as for `compare`."""
    lineup = Lineup(rules, sides or first_sides(rules), measures=measures, seconds=checked_seconds(seconds))
    return RuleEditor(lineup, whole_number("fights", fights, 100, 1_000_000))


class RuleEditor(Panel):
    def __init__(self, lineup: Lineup, fights: int) -> None:
        self._baseline: Lineup | None = lineup
        self._rules = self._opened = lineup.rules  # the baseline, and what the form was filled from
        self._seconds = lineup.seconds
        self._kept: dict[str, Any] = {}  # the form as it was when opened or last saved
        self._live = LiveComparison(fights, self._show_comparison)
        super().__init__()
        self._controls: dict[str, Input] = {}
        self._form, self._playing = column(classes="wb-form wb-scroll"), column()
        self._result, self._differences = html(classes="wb-result"), html()
        self._name, self._saved = (
            text_box("Name this variant", classes="wb-grow"),
            self.on_change(w.Dropdown(), self._load),
        )
        self._picker: SidePicker | HeadCounts = (
            HeadCounts(self, lineup.rules.game, [lineup.adventure], self._new_matchup)
            if lineup.adventure
            else SidePicker(self, lineup.rules.game, lineup.sides, self._new_matchup)
        )
        self._measures = MeasurePicker(self, lineup.measures, self._new_matchup)
        self._gear = GearPicker(self, lineup.rules, self._refresh)
        self._impact = ImpactBox(self, lambda: (self._rules, self._changed(self.rules)), self._open_fight)
        title = html(render("title.html", title=lineup.rules.game.title, detail="Rule editor"), "wb-grow")
        reset = self.button("Reset", lambda: self._offer_to_open(self._rules, "Reset"), "wb-quiet")
        self._remove = self.paced_button("Delete", self._delete, "wb-quiet")
        self.on_change(self._name, self._offer_delete)
        saving = row(
            self._name,
            self.paced_button("Save variant", self._save, "wb-primary"),
            self.paced_button("Play it", self._play),
            self._remove,
        )
        beside = column(
            self._result,
            self._measures.box,
            self._differences,
            self._gear.box,
            saving,
            self.message_box,
            self._picker.box,
            self._impact.box,
            classes="wb-beside",
        )
        self.children = [
            self._style,
            form_style(),
            row(title, self._saved, reset),
            row(self._form, beside, classes="wb-split"),
            self._playing,
        ]
        self.add_class("wb-editor")
        self.files_changed()
        self._open_rules(lineup.rules)

    @property
    def rules(self) -> Rules:
        """The rules as they stand in the form, to hand to a stepper or a simulation."""
        rules, name = self._opened.replace(**self._entered()), self._name.value.strip()
        if not name:
            return rules
        # Only the saved rules may carry a saved variant's name, or the logs of different rules would be mixed up.
        return rules.named(name if self._saved_as(name) in (None, rules) else f"{name[:91]} (edited)")

    def _entered(self) -> dict[str, Any]:
        return {name: copy.deepcopy(control.read()) for name, control in self._controls.items()}

    def _file(self, name: str) -> Path | None:
        return next((file for file, each in self._files.items() if each == name), None)

    def _saved_as(self, name: str) -> Rules | str | None:
        """Return the saved variant of this name, or the reason that it will not load, or None if there is none."""
        try:
            return type(self._rules).load(file, self._rules) if (file := self._file(name)) else None
        except BadInput as problem:
            return str(problem)

    def close(self) -> None:
        self._live.ask(None)
        self._impact.forget()
        super().close()

    def files_changed(self) -> None:
        self._shelf = variant_shelf(self._rules.game.name)
        self._files = self._shelf.names()
        listed = [(label, file) for file, label in variant_labels(self._rules).items()]
        self._saved.options = [("Load a variant…", ""), *listed]
        self._offer_delete()
        self._saved.index = 0
        before = self._picked()
        self._picker.refresh()
        if self._picked() != before:
            self._new_matchup()

    def _picked(self) -> list[Any]:
        try:
            return [copy.copy(side) for side in self._picker.sides]
        except BadInput:
            return []

    def _open_rules(self, rules: Rules) -> None:
        self._inputs = controls = Inputs(self, rules, self._refresh)
        own = own_rules(type(rules))  # the inherited round limit goes after these, and the tables last
        fields = sorted(fields_of(type(rules)).values(), key=lambda field: (bool(field.row), field.name not in own))
        self._controls = {
            field.name: (table_input if field.row else Inputs.make)(controls, field, getattr(rules, field.name))
            for field in fields
        }
        fill(self._form, [controls.labelled(field, self._controls[field.name], with_meaning=True) for field in fields])
        self._opened, self._kept = rules, self._entered()
        self._name.value = "" if rules is self._rules else rules.label
        self._refresh()

    def _new_matchup(self) -> None:
        self._baseline = None
        self._refresh()

    def _refresh(self) -> None:
        self._live.ask(None)
        rules = None
        try:
            rules = self._inputs.rules = self.rules  # so that one table's rows can name a row just added to another
            self._differences.value = render("differences.html", differences=rules.differences(self._rules))
            sides, lineup = self._picker.sides, partial(Lineup, measures=self._measures.chosen, seconds=self._seconds)
            self._gear.offer(rules, sides)
            changed = lineup(self._changed(rules), self._gear.equipped(rules, sides))
            self._baseline = self._baseline or self._baseline_for(sides)
        except (BadInput, RuleError) as problem:
            self._result.value = notice(str(problem), "error")
            return
        finally:
            self._impact.rules_changed(rules)
        self._result.add_class("wb-stale")
        self._live.ask((self._baseline, changed))

    def _changed(self, rules: Rules) -> Rules:
        return rules if self._name.value.strip() else rules.named("changed")

    def _baseline_for(self, sides: list[Any]) -> Lineup:
        try:
            return Lineup(self._rules, sides, measures=self._measures.chosen, seconds=self._seconds)
        except BadInput as problem:
            raise BadInput(
                f"This matchup cannot be played under “{self._rules.label}”, so there is nothing to compare with."
                f" {problem} Pick a fighter without the new row, and give it to them here."
            ) from None

    def _show_comparison(self, answer: Comparison | Exception, is_final: bool) -> None:
        if is_final and isinstance(answer, Comparison):
            self._measures.offer(answer.tallies[-1])
        with self._result.hold_sync():
            self._result.remove_class("wb-stale")
            self._result.value = (
                notice(str(answer), "error") if isinstance(answer, Exception) else _chart(answer, is_final)
            )

    def _load(self) -> None:
        if file := self._saved.value:
            self._saved.index = 0
            rules = type(self._rules).load(file, self._rules)
            doubts = doubts_about(file, rules)
            self._offer_to_open(rules, f"Load {rules.label}", " ".join(doubts))

    def _offer_to_open(self, rules: Rules, doing: str, warning: str = "") -> None:
        def open_rules() -> None:
            self._open_rules(rules)
            self.say(warning, "warning")

        if self._entered() == self._kept:
            open_rules()
        else:
            question = f"The rules have changes that are not saved. {doing} anyway?"
            self.confirm(question, "Discard them", open_rules)

    def _save(self) -> None:
        name = self._name.value.strip()
        if not name:
            raise BadInput("Give the variant a name first.")
        self._files = self._shelf.names()
        rules = self.rules.named(name)
        if self._saved_as(name) in (None, rules):
            self._write(rules)
        else:
            question = f"A different variant is already saved as {name}. Replace it, or cancel and change the name."
            self.confirm(question, f"Replace {name}", lambda: self._write(rules))

    def _write(self, rules: Rules) -> None:
        path, self._kept = type(rules).save(rules), self._entered()  # A rule may be called `save`.
        self.announce_files()
        self._refresh()
        self.say(f"Saved as {shown(path)}.")

    def _offer_delete(self) -> None:
        file = self._file(self._name.value.strip())
        self._remove.layout.display = None if file and self._shelf.owns(file) else "none"

    def _delete(self) -> None:
        def delete(file: Path) -> None:
            kept = self._shelf.delete(file)
            self.announce_files()
            self.say(f"Deleted. The file is kept as {shown(kept)}.")

        if (file := self._file(self._name.value.strip())) and self._shelf.owns(file):
            self.confirm(f"Delete the saved variant {self._files[file]}?", "Delete it", lambda: delete(file))

    def _play(self) -> None:
        fill(self._playing, [stepper(self.rules, *self._gear.equipped(self.rules, self._picker.sides))])
        self.say("The fight is ready below the editor.")

    def _open_fight(self, fight: Fight) -> None:
        fill(self._playing, [stepper(fight)])
        self.say("The fight is ready below the editor.")

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        table = reference(self._rules).table
        rows = table[table.value != ""][["rule", "value", "standing"]].to_numpy().tolist()
        return "Rule editor", ["Rule", "Set to", "Standing"], rows


def _chart(comparison: Comparison, is_final: bool) -> str:
    """Draw the comparison in plain HTML. Redrawing a matplotlib chart would take longer than the simulation."""
    tallies = comparison.tallies
    lengths = [tally.counts.sum(0)[1:] / tally.fights for tally in tallies]
    last = max(int(np.searchsorted(np.cumsum(each), 0.995)) + 1 for each in lengths)
    width = -(-last // MOST_COLUMNS)
    spread = [[float(each[at : at + width].sum()) for each in lengths] for at in range(0, last, width)]
    outcomes = [(name, [tally.share(each) for tally in tallies]) for each, name in comparison.outcome_names.items()]
    measures = [(measure_words(name), [tally.measure(name) for tally in tallies]) for name in comparison._measures]
    rows = [(name, _bars(found)) for name, found in (*outcomes, *measures)]
    facts = {
        "rows": rows,
        "rounds": [tally.mean_rounds() for tally in tallies],
        "spread": spread,
        "width": width,
        "tallest": max(map(max, spread)),
    }
    return render("comparison.html", comparison=comparison, is_final=is_final, **facts)


def _bars(found: list[Estimate]) -> list[tuple[float, str]]:
    """Return each estimate's bar length, from 0 to 1, and its text."""
    longest = max([abs(each) for each in found if each.n and each.unit != "share"], default=1) or 1
    return [(abs(each) / longest, each.text) if each.n else (0, "no value") for each in found]
