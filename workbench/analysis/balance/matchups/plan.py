"""Lists the matchups worth playing in a game: its encounters, pairings of its roster, and its gear and picks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from statistics import median_high
from typing import Any, Literal, TypeVar

from workbench.analysis.player_words import spoken
from workbench.core.building.catalogue import Catalogue
from workbench.core.encounters.prepared import as_arguments, declared_encounters
from workbench.core.errors import BadInput, folded
from workbench.core.files.differences import changes
from workbench.core.model import by_name, fields_of
from workbench.core.picks.pick_fields import Option, pick_fields
from workbench.core.rules import Rules
from workbench.core.sheet import Character

T = TypeVar("T")
Kind = Literal["encounter", "pairing", "pick"]
MOST_CARRIERS = 3  # characters who are given each pick
FIRST_ENCOUNTERS = 50  # after which they take turns with the rest


@dataclass(frozen=True)
class PlannedMatchup:
    """One matchup. `sides` holds what `Lineup` takes, once for each version of the rules.

    Those of one `family` are alike but for their head counts, or for who has a pick. `covers` is the encounter, the
    pairing or the pick that the matchup is there to try.
    """

    name: str
    kind: Kind
    family: str
    covers: str
    sides: tuple[Sequence[Any], ...]


@dataclass(frozen=True)
class Member:
    """A character by name, with their sheet in each version of the rules."""

    name: str
    sheets: tuple[Character, ...]

    @property
    def is_edited(self) -> bool:
        return len({repr(by_name(sheet)) for sheet in self.sheets}) > 1


@dataclass(frozen=True)
class Pairing:
    """Two characters whose head counts are still to be found. With no `second`, the first faces the scene alone."""

    kind: Kind
    covers: str
    first: Member
    second: Member | None

    def at(self, *counts: int, is_swapped: bool = False) -> PlannedMatchup:
        """Return the matchup with so many of each."""
        members = [each for each in (self.first, self.second) if each]
        family = self.covers if self.kind == "pick" else " v ".join(each.name for each in members)
        seated = list(zip(reversed(members) if is_swapped else members, counts, strict=True))
        name = " v ".join(each.name if count == 1 else f"{count} × {each.name}" for each, count in seated)
        versions = range(len(self.first.sheets))
        sides = tuple([[each.sheets[at]] * count for each, count in seated] for at in versions)
        return PlannedMatchup(name, self.kind, family, self.covers, sides)


class Plan:
    """What there is to try in one or more versions of a game. Iterating gives it, with the most telling first.

    Characters, encounters and picks are matched by name, and each version plays its own. Any that a version lacks
    cannot be compared, and `unshared` lists those for each version that has them.
    """

    def __init__(self, *versions: Rules) -> None:
        self.versions, games = versions, [each.game for each in versions]
        self.unshared: list[list[str]] = [[] for _ in versions]
        self._catalogues = [Catalogue(each) for each in versions]
        self._is_solo, self._has_foes = (
            all(each.fewest_sides == 1 for each in games),
            all(each.most_sides > 1 for each in games),
        )
        self.roster = [Member(name, sheets) for name, sheets in self._shared([each.roster for each in games]).items()]
        self.encounters = [
            PlannedMatchup(name, "encounter", name, name, tuple(map(as_arguments, found)))
            for name, found in self._shared([declared_encounters(each) for each in games]).items()
        ]
        self.picks = {name: found[0] for name, found in self._shared([*map(_picks_in, self._catalogues)]).items()}

    @property
    def totals(self) -> dict[Kind, int]:
        """Count the encounters, pairings and picks that there are to cover."""
        size = len(self.roster)
        pairings = (size * (size + 1) // 2 if self._has_foes else 0) + (size if self._is_solo else 0)
        return {"encounter": len(self.encounters), "pairing": pairings, "pick": len(self.picks)}

    def __iter__(self) -> Iterator[PlannedMatchup | Pairing]:
        rows = {row for later in self.versions[1:] for row in _edited_rows(later, self.versions[0])}
        edited = [name for name, option in self.picks.items() if folded(option.name) in rows]
        others = [name for name in self.picks if name not in edited]
        with_edits = in_turn(self._with_picks(edited, len(self.roster)), self._pairings_of_edited())
        encounters = sorted(self.encounters, key=lambda each: not _is_edited(each))
        # A budget may end the list at any point, so every kind of matchup is begun before any is finished.
        yield from encounters[:FIRST_ENCOUNTERS]
        yield from in_turn(with_edits, encounters[FIRST_ENCOUNTERS:], self._pairings(), self._with_picks(others))

    def with_each_pick(self) -> Iterator[PlannedMatchup]:
        """Yield every character with every pick that they may have, against their twin or else alone."""
        for item in self._with_picks(list(self.picks), len(self.roster)):
            if isinstance(item, PlannedMatchup):
                yield item
            elif not self._has_foes:
                yield item.at(1)

    def _shared(self, found: Sequence[dict[str, T]]) -> dict[str, tuple[T, ...]]:
        shared = {name: tuple(each[name] for each in found) for name in found[0] if all(name in each for each in found)}
        for unshared, each in zip(self.unshared, found, strict=True):
            unshared += [name for name in each if name not in shared]
        return shared

    def _pairings(self) -> Iterator[Pairing]:
        """Pair neighbours in the roster first, so that everyone in a long one has fought before anyone has met all."""
        yield from (Pairing("pairing", each.name, each, None) for each in self.roster if self._is_solo)
        if self._has_foes:
            size = len(self.roster)
            neighbours = ((at, at + gap) for gap in (1, 0, *range(2, size)) for at in range(size - gap))
            yield from (self._pairing(*each) for each in in_turn(self._across_sheets(), neighbours))

    def _pairing(self, *places: int) -> Pairing:
        first, second = (self.roster[at] for at in sorted(places))
        return Pairing("pairing", f"{first.name} v {second.name}", first, second)

    def _across_sheets(self) -> Iterator[tuple[int, int]]:
        """Pair those on the game's first sheet with the rest, since a bestiary's neighbours are all monsters."""
        is_hero = [type(each.sheets[0]) is self.versions[0].game.sheet_classes[0] for each in self.roster]
        heroes, monsters = ([at for at, each in enumerate(is_hero) if each == side] for side in (True, False))
        for turn in range(len(heroes)):
            yield from ((heroes[(turn + count) % len(heroes)], at) for count, at in enumerate(monsters))

    def _pairings_of_edited(self) -> Iterator[Pairing]:
        """Pair each character whose sheet was edited with everyone, beginning with those on another kind of sheet."""
        kinds = [type(each.sheets[0]) for each in self.roster]

        def pairings(at: int) -> Iterator[Pairing]:
            if self._is_solo:
                yield Pairing("pairing", self.roster[at].name, self.roster[at], None)
            others = range(len(kinds) if self._has_foes else 0)
            for other in sorted(others, key=lambda each: (kinds[each] is kinds[at], each == at, abs(each - at))):
                yield self._pairing(at, other)

        return in_turn(*(pairings(at) for at, each in enumerate(self.roster) if each.is_edited))

    def _with_picks(self, names: Sequence[str], carriers: int = MOST_CARRIERS) -> Iterator[PlannedMatchup | Pairing]:
        """Give every pick to one character, and then each to another. They fight their plain self, and their twin."""
        waiting = {name: self._carriers(self.picks[name], at) for at, name in enumerate(names)}
        for _ in range(carriers):
            for name, found in waiting.items():
                if pair := next(found, None):
                    if self._is_solo:
                        yield Pairing("pick", name, pair[0], None)
                    if self._has_foes:
                        yield Pairing("pick", name, *pair)
                        yield Pairing("pick", name, pair[0], pair[0]).at(1, 1)

    def _carriers(self, option: Option, turn: int) -> Iterator[tuple[Member, Member]]:
        """Yield each character who may have this pick, with it and without it.

        Those who have it come first, and then those who have its like, since they have the skills and tactics for it.
        They alternate with those who have nothing of the sort, whom it changes most.
        """
        catalogue, turn = self._catalogues[0], turn % max(1, len(self.roster))
        members = [each for each in self.roster[turn:] + self.roster[:turn] if _may_hold(each, option)]
        held = {each.name: catalogue.held(each.sheets[0], option.field) for each in members}
        levels = [each.level for found in held.values() for each in found if each.level]
        option = replace(option, level=median_high(levels) if levels else None)
        members.sort(key=lambda each: all(one.name != option.name for one in held[each.name]))
        used, unused = ([each for each in members if bool(held[each.name]) == side] for side in (True, False))
        for member in in_turn(used, unused):
            found = [_given(*each, option) for each in zip(self._catalogues, member.sheets, strict=True)]
            if pairs := [each for each in found if each] if all(found) else []:
                laden, plain = zip(*pairs, strict=True)
                names = [member.name, f"{member.name} without {option.name}"]
                if laden[0] != member.sheets[0]:
                    names = [f"{member.name} with {_called(member.sheets[0], option)}", member.name]
                yield Member(names[0], laden), Member(names[1], plain)


def in_turn(*sources: Iterable[T]) -> Iterator[T]:
    """Take one item from each source in turn, until all have run out."""
    return (each for each in chain.from_iterable(zip_longest(*sources)) if each is not None)


def _edited_rows(rules: Rules, earlier: Rules) -> set[str]:
    """Name the rows whose cells were edited, or the code of whose class was."""
    marks = rules._code.marks.items() ^ earlier._code.marks.items()
    classes = {name.split(".")[0] for name, _ in marks}
    rows = (row for name, field in fields_of(type(rules)).items() if field.row for row in getattr(rules, name))
    recoded = [row.name for row in rows if any(each.__name__ in classes for each in type(row).__mro__)]
    return {*map(folded, recoded), *(folded(each.row) for each in changes(rules, earlier))}


def _is_edited(encounter: PlannedMatchup) -> bool:
    return len({*map(repr, encounter.sides)}) > 1


def _picks_in(catalogue: Catalogue) -> dict[str, Option]:
    """Name every pick that a sheet of the roster could hold."""
    kinds = {type(each): each for each in catalogue.book.game.roster.values()}
    return {
        f"{name} ({spoken(field.name)})": Option(field.name, name)
        for sheet in kinds.values()
        for field in catalogue.fields(sheet).values()
        for name in catalogue.names(field)
    }


def _may_hold(member: Member, option: Option) -> bool:
    return all(option.field in pick_fields(type(each)) for each in member.sheets)


def _called(sheet: Character, option: Option) -> str:
    """Name a pick, with its field if the sheet could hold the same row in another."""
    fields = pick_fields(type(sheet))
    is_shared = Counter(each.table for each in fields.values())[fields[option.field].table] > 1
    is_first = option.field == next(name for name, each in fields.items() if each.table == fields[option.field].table)
    return f"{option.name} ({spoken(option.field)})" if is_shared and not is_first else option.name


def _given(catalogue: Catalogue, sheet: Character, option: Option) -> tuple[Character, Character] | None:
    """Return a sheet with a pick and without it, or None if it may not have it. The budget is no bar."""
    held = catalogue.held(sheet, option.field)
    with suppress(BadInput):
        if same := [each for each in held if each.name == option.name]:
            plain = catalogue.without(sheet, *same)
            return (sheet, plain) if plain != sheet else None
        # An attached pick, such as a weakness, goes on the first thing that can take it.
        for found in [each for each in catalogue.options(sheet, option.field) if each.name == option.name][:1]:
            found = replace(found, level=option.level)
            for base in (sheet, catalogue.without(sheet, *held)):  # a full list has to make room
                bundle = [*catalogue.prerequisites(base, found), found]
                if not catalogue.why_barred(base, *bundle, with_budget=False):
                    return catalogue.with_picks(base, *bundle), sheet
    return None
