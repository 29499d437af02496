"""Stores the builder's unsaved form, so that it survives a reload."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_jsonable_python

from workbench.core.errors import BadInput
from workbench.core.files.drafts import Draft
from workbench.core.files.shelf import character_shelf
from workbench.core.game import Game
from workbench.core.sheet import Character, plain_sheet, sheet_from
from workbench.widgets.sheets.salvage import Leftover, Salvage, is_placeable, salvage


class FormState(NamedTuple):
    """What the form holds, and where that came from: a whole sheet, or the file that is being mended."""

    contents: Salvage
    opened: Character | None = None
    mending: Path | None = None
    sheet_class: str = ""  # by name, since the game may be loaded again

    def kind_in(self, game: Game) -> type[Character]:
        """Return the game's class of sheet that the form is for."""
        return next((each for each in game.sheet_classes if each.__name__ == self.sheet_class), game.character)


class SheetDraft:
    """The draft of a builder. Builders that were opened on characters of different names have different drafts."""

    def __init__(self, kind: type[Character], opened_on: str) -> None:
        self._kind, self._store = kind, Draft("character", kind.game.name, opened_on)

    def write(self, state: FormState) -> None:
        stored = {
            "values": state.contents.values,
            "leftovers": state.contents.leftovers,
            "opened": plain_sheet(state.opened) if state.opened else None,
            "sheet_class": state.sheet_class,
            "mending": state.mending.name if state.mending else None,
        }
        self._store.write(to_jsonable_python(stored, fallback=str))

    def discard(self) -> None:
        self._store.discard()

    def read(self) -> FormState | None:
        """Return the draft, if there is one. It is salvaged, because the sheet may have changed since."""
        stored = self._store.read()
        kind = FormState(Salvage({}), sheet_class=str(stored.get("sheet_class"))).kind_in(self._kind.game)
        if not isinstance(stored.get("values"), dict):
            return None
        contents, opened = salvage(kind, stored["values"]), None
        with suppress(TypeError, ValueError):
            for key, value, within in stored.get("leftovers", ()):
                leftover = Leftover(str(key), value, str(within))
                contents.leftovers.append(leftover if is_placeable(kind, leftover) else leftover._replace(within=""))
        with suppress(KeyError, TypeError, ValueError, BadInput):
            opened = sheet_from(kind, stored["opened"])
        files = character_shelf(kind.game.name).files()
        mending = next((file for file in files if file.name == stored.get("mending")), None)
        return FormState(contents, opened, mending, kind.__name__)
