"""Builds a kit from the command's options, and reports what went into it."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from workbench.core.errors import BadInput, folded, match
from workbench.core.files.folders import home, locate, shown
from workbench.core.files.games import game_names
from workbench.core.files.shelf import Shelf, character_shelf
from workbench.core.files.variants import find_variant
from workbench.workspace.kit.bundled_files import Bundle, bundle_files, from_home
from workbench.workspace.kit.identity import ID_FILE, kit_id, save_kit_id
from workbench.workspace.kit.inside.recipe import Recipe, is_python
from workbench.workspace.kit.runtime import runtime_files
from workbench.workspace.kit.website import MANIFEST, earlier_files, site_files, write_site, zip_beside

MOST_CHARACTERS = 1_000  # in a question, a name or an address
MOST_NAMED = 40  # of the roster, in the report


def recipe_for(
    game: str,
    variant: str | None = None,
    house_rules: str | None = None,
    characters: Sequence[str] | None = None,
    encounters: Sequence[str] = (),
    playtest: str = "",
    tonight: str = "",
) -> Recipe:
    """Check the options and make a recipe. `characters` names the saved ones to include, and None means all."""
    game = match("game", game, game_names())
    shelf = character_shelf(game)
    sheets = (
        [*shelf.files(), *shelf.spreadsheets()]
        if characters is None
        else [_file_of(shelf, each) for each in characters]
    )
    if house_rules and not is_python(house_rules):
        raise BadInput(f"House rules come in a .py file, not {house_rules}. In a notebook, %%writefile makes one.")
    return Recipe(
        game,
        _relative_name(find_variant(game, variant)) if variant else "",
        _relative_name(house_rules) if house_rules else "",
        list(dict.fromkeys(map(_relative_name, sheets))),
        [_relative_name(each) if is_python(each) else each for each in encounters],
        {"playtest": _checked_length("--playtest", playtest), "tonight": _checked_length("--tonight", tonight)},
    )


def build(
    recipe: Recipe,
    folder: Path,
    also: Sequence[str] = (),
    send_to: str = "",
    direct: bool = False,
    say: Callable[[str], object] = print,
) -> None:
    folder, send_to = folder.resolve(), _checked_length("--send-to", send_to)
    earlier_files(folder)
    identity = kit_id(home(), folder / MANIFEST)
    bundle = bundle_files(recipe, home(), [home() / _relative_name(each) for each in also])
    files = site_files(recipe, bundle, runtime_files(say, direct), send_to, identity)
    is_new_id = save_kit_id(home(), identity)
    write_site(folder, files)
    sizes = sum(map(len, files.values())) / 1e6, zip_beside(folder).stat().st_size / 1e6
    say(f"Wrote {shown(folder)}/ ({sizes[0]:.0f} MB) and {shown(zip_beside(folder))} ({sizes[1]:.0f} MB).")
    say("\n".join(_what_went_in(recipe, bundle, send_to)))
    if is_new_id:
        say(f"Keep the new {ID_FILE} with your game, in git too. By it, your later kits find this one's fights.")


def _file_of(shelf: Shelf, name: str) -> Path:
    """Return the saved character's file that a name means, or else the spreadsheet of that name."""
    try:
        return shelf.find("character", name)
    except BadInput as cause:
        for file in (files := shelf.spreadsheets()):
            if folded(name) in (folded(file.name), folded(file.stem)):
                return file
        whole = f" A spreadsheet goes in whole, by its file's name: {', '.join(file.name for file in files)}."
        raise BadInput(f"{cause}{whole if files else ''}") from None


def _what_went_in(recipe: Recipe, bundle: Bundle, send_to: str) -> Iterator[str]:
    report = bundle.report
    own = [name.removeprefix("home/") for name in bundle.game_files if name.startswith("home/")]
    installed = [name.removeprefix("packages/") for name in bundle.game_files if name.startswith("packages/")]
    if installed and all(name.startswith("workbench/") for name in installed):
        installed = [f"{len(installed)} that came with the workbench"]
    more = len(report.characters) - MOST_NAMED
    lines = {
        "Game": ". ".join(filter(None, [report.title, report.credit])),
        "Rules": f"{report.label}, version {report.version}",
        "House rules": ", ".join(report.house_rules),
        "Characters": ", ".join(report.characters[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else ""),
        "Encounters": "; ".join(report.encounters),
        "Playtest": recipe.headings["playtest"],
        "Tonight": recipe.headings["tonight"],
        "Send to": send_to,
        "Game's files": ", ".join(installed),
        "Your files": f"\n{'':16}".join(own) or "none",
    }
    yield "Anyone with the link can read all this, the files whole, with their comments:"
    yield from (f"  {label:<14}{text}" for label, text in lines.items() if text)
    yield from (f"Note: {fault}" for fault in report.faults)
    for doubt in report.unseen:
        yield f"Note: {doubt} If play needs a file that is not listed, add it with --also."


def _relative_name(path: str | Path) -> str:
    file = Path(os.path.normpath(locate(path)))
    if not file.is_file():
        raise BadInput(f"{path}: there is no such file.")
    return from_home(file, home())


def _checked_length(option: str, text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"{option} is {len(text):,} characters long, and the limit is {MOST_CHARACTERS:,}.")
    return text.strip()
