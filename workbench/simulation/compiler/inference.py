"""Settles the kinds of fields and of containers' items, which depend on what any of the rules keeps there.

A field starts from its annotation and from the values that fights begin with. A container's items start from nothing,
and are known by its `origin`: the code that made it, or the field that first held it. Whenever a rule keeps something
wider, that is remembered here and translation starts again. All this only guides the translator. Its last pass checks
every store against the kinds that it uses, and packing checks every starting value.
"""

from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

from workbench.core.code import source
from workbench.core.game import Game
from workbench.core.model import Model
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import DEEPEST, declared, hints_of, is_computed, is_field
from workbench.simulation.compiler.kinds import (
    CLASH,
    NOTHING,
    UNSET,
    Items,
    Keyed,
    Kind,
    Maybe,
    OneOf,
    Static,
    Thing,
    Unsupported,
    Varied,
    as_container,
    clashes,
    differ,
    family_of,
    generalised,
    is_dict,
    is_frozen_class,
    substituted,
    wider,
    with_insides,
    within,
)
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.starting_values import survey_of

Place = tuple[type, str]
_earlier: WeakKeyDictionary[Game, dict[Place, Kind]] = WeakKeyDictionary()


class Inference:
    def __init__(self, reading: RulebookReader) -> None:
        self.reading = reading
        self.has_news = False  # that code which is already translated did not know
        self.made: set[type] = set()  # the classes whose objects are made in play
        self.is_order_replaced = False  # whether a rule sets `table.order`
        self._fields: dict[Place, Kind] = {}
        self._names_told: dict[type, set[str]] = {}
        self._entries: dict[object, dict[str | None, Kind]] = {}
        self._items: dict[object, Kind] = {}
        self._strangers: list[type] = []  # classes that only a story uses, which the rulebook does not list
        self.classes = cache(self._classes)

    # Classes

    def _classes(self, kind: Thing) -> tuple[type, ...]:
        """Lists the classes that an object of this kind may have in play, whether or not anyone holds one now."""
        found = self.reading.ask(queries.relatives, self.reading.book, kind.family).value.parts
        return tuple(filter(kind.includes, [*(each.cls for each in found), *self._strangers])) or (kind.cls,)

    def note_classes(self, kind: Kind) -> None:
        """Makes sure that the classes which this kind names are among those that play can meet."""
        for cls in [top for each in within(kind) if isinstance(each, Thing) for top in each.tops]:
            if self.number(cls) < 0:
                self._strangers.append(cls)
                self.classes.cache_clear()
                self.has_news = True

    def number(self, cls: type) -> int:
        """Gives the number by which compiled code tells a class from the others of its family, or -1."""
        family = self.classes(Thing(family_of(cls)))
        return family.index(cls) if cls in family else -1

    def is_constant(self, kind: Thing) -> bool:
        """Says whether such objects are all packed beforehand, and never change."""
        return all(is_frozen_class(each) and each not in self.made for each in self.classes(kind))

    def note_made(self, cls: type) -> None:
        self.has_news |= cls not in self.made
        self.made.add(cls)

    def note_order_replaced(self) -> None:
        self.has_news |= not self.is_order_replaced
        self.is_order_replaced = True

    # Fields

    def field(self, cls: type, name: str, of: tuple[Kind, ...] = ()) -> Kind:
        """Gives the kind of an attribute that objects of exactly this class keep, or UNSET if they keep none."""
        if not self.is_open(cls, name):
            return (declared(hints_of(cls)[name], is_frozen_class(cls), of) or CLASH) if is_field(cls, name) else UNSET
        if (place := _place_of(cls, name)) not in self._fields:
            self._set(place, self._at_first(place))
        return self.current(self._fields[place])

    def is_open(self, cls: type, name: str) -> bool:
        """Says whether the attribute is the designer's own, so that its kind follows from what is kept there."""
        if issubclass(cls, Model) and not (is_field(cls, name) and declared(hints_of(cls)[name], True) is None):
            return False  # since pydantic has checked it
        return not is_computed(cls, name) and (
            not is_field(cls, name) or source.is_designers_class(_place_of(cls, name)[0])
        )

    def names_kept(self, cls: type) -> list[str]:
        """Lists the attributes that objects of this class are so far known to start with or be given."""
        given = {name for (owner, name), kind in self._fields.items() if owner is cls and kind != UNSET}
        started = survey_of(self.reading.book.value).names(cls)
        self._names_told[cls] = names = given | started | {name for name in hints_of(cls) if is_field(cls, name)}
        return sorted(names)

    def stranger(self, kind: Thing, name: str) -> str:
        survey = survey_of(self.reading.book.value)
        return next(filter(None, (survey.stranger(cls, name) for cls in self.classes(kind))), "")

    def keep_in_field(self, cls: type, name: str, kind: Kind) -> None:
        if not clashes(wide := wider(self.field(cls, name), kind)):
            self._set(_place_of(cls, name), wide)

    def _set(self, place: Place, kind: Kind) -> None:
        (cls, name), self._fields[place] = place, kind
        self.has_news |= kind != UNSET and name not in self._names_told.get(cls, [name])

    def note_what_fits(self) -> None:
        """Lets the code be used again for any lineup whose values fit the kinds that its fields have come to have."""
        for place, kind in self._fields.items():
            for cls in self._sharing(place):
                self.reading.allow(self.current(kind), queries.starting_kind, self.reading.book, cls, place[1])

    def _sharing(self, place: Place) -> list[type]:
        return [each for each in self.classes(Thing(family_of(place[0]))) if _place_of(each, place[1]) == place]

    def _with_earlier(self, place: Place, seen: Kind) -> Kind:
        """Fills the gaps in what this lineup shows from earlier ones, so that a few compiles come to suit them all."""
        earlier = _earlier.setdefault(self.reading.book.value.game, {})
        before = earlier.get(place, UNSET)
        things = [top for each in within(before) if isinstance(each, Thing) for top in each.tops]
        if UNSET in within(seen) and not differ(seen, before) and all(self.number(each) >= 0 for each in things):
            seen = wider(seen, before)
        if not any(each == CLASH or isinstance(each, Static | OneOf) for each in within(seen)):
            earlier[place] = seen
        return seen

    def _at_first(self, place: Place) -> Kind:
        (cls, name), reading = place, self.reading
        seen = wider(
            *(reading.ask(queries.starting_kind, reading.book, each, name).value for each in self._sharing(place))
        )
        seen = self._with_earlier(place, seen)
        seen = substituted(seen, lambda code: reading.ask(queries.held_code, reading.book, code))
        self.note_classes(seen)
        hinted = (is_field(cls, name) and declared(hints_of(cls)[name], is_frozen_class(cls))) or UNSET
        kind = wider(hinted, seen)
        if kind != hinted:
            kind = generalised(seen if differ(hinted, seen) else kind)
        return kind if issubclass(cls, Model) else _from(place, kind)

    # Containers

    def item(self, origin: object) -> Kind:
        return self.current(self._items.get(origin, UNSET))

    def from_origin(self, origin: object, kind: Kind) -> Kind:
        """Gives the kind of a global, whose containers may have had to be widened so that they can meet others."""
        if isinstance(kind, Keyed):
            return with_insides(kind, lambda _, entries: self.from_origin(origin, entries))
        return self.current(_from(origin, kind))

    def is_in_memory(self, origin: object) -> bool:
        """Says whether a dict that is written out has to be kept in memory, as one that changes does."""
        return origin in self._items

    def keep_in_container(self, origin: object, item: Kind) -> bool:
        """Widens the items of the containers from this origin, and says whether that was news."""
        before = self._items.get(origin)
        if clashes(wide := wider(self.item(origin), item)):
            return False
        self._items[origin] = wide
        return wide != before

    def note_entry(self, origin: object, word: str | None, kind: Kind) -> None:
        """Notes what is put in the dicts from this origin under a key, or with None under any."""
        kinds = self._entries.setdefault(origin, {})
        kinds[word] = wider(kinds.get(word, UNSET), kind)

    def split_by_key(self, origin: object, so_far: Kind) -> Kind:
        """Forgets that this origin's dicts had values of one kind, `so_far`, and gives the kind of each key's."""
        kinds = self._entries[origin]
        if not isinstance(self._items.get(origin), Varied):
            self._items[origin] = UNSET
        none = NOTHING if isinstance(so_far, Maybe) else UNSET  # which may be what any key started with
        own = {word: wider(self.current(kind), none) for word, kind in kinds.items() if word is not None}
        listed = sorted((word, kind if differ(kind, so_far) else wider(kind, so_far)) for word, kind in own.items())
        return Varied(tuple(listed), self.current(kinds.get(None, UNSET)))

    def current(self, kind: Kind, depth: int = 0) -> Kind:
        """Brings the containers within a kind up to date."""
        if depth > 3 * DEEPEST:
            raise Unsupported("keeps a list or a dict within itself", Remedy.ONE_TYPE)
        if is_dict(kind) and kind.origin in self._items:
            kind = as_container(kind)
        if isinstance(kind, Items) and not clashes(item := wider(kind.item, self._items.get(kind.origin, UNSET))):
            kind = replace(kind, item=item)
        return with_insides(kind, lambda _, inner: self.current(inner, depth + 1))


def _place_of(cls: type, name: str) -> Place:
    """A field belongs to the topmost class that declares it in this way, so that its subclasses agree on its kind."""
    if not is_field(cls, name):
        return cls, name
    alike = (each for each in cls.__mro__[::-1] if family_of(each) is family_of(cls) or name in hints_of(each))
    return next(each for each in alike if is_field(each, name) and hints_of(each)[name] == hints_of(cls)[name]), name


def _from(origin: object, kind: Kind) -> Kind:
    """Gives each container within a kind an origin of its own."""
    kind = replace(kind, origin=origin) if isinstance(kind, Items) else kind
    return with_insides(kind, lambda part, inner: _from((origin, part), inner))
