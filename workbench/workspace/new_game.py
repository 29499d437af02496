"""Starts a designer's own game from a template, with a working module, its lists, rulebook and design notebook."""

import keyword
import re
from pathlib import Path
from typing import Any

import nbformat

from workbench.core.errors import BadInput, match, quoted
from workbench.core.files.folders import LOGS
from workbench.core.files.games import game_names
from workbench.core.files.text import is_device
from workbench.workspace.layout import create

TEMPLATES = Path(__file__).parent / "templates"
STARTERS = ("duel", "d20", "pool")


def new_game(home: Path, name: str, like: str = "duel") -> tuple[Path, Path]:
    like = match("starter", like, STARTERS)
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or keyword.iskeyword(name):
        suggestion = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_0123456789")[:40] or "my_game"
        if keyword.iskeyword(suggestion) or is_device(suggestion):
            suggestion += "_game"
        raise BadInput(
            f"A game's name is up to 40 lower-case letters, digits, - and _, starting with a letter,"
            f" so not {quoted(name)}. Try {suggestion!r}."
        )
    if is_device(name):
        raise BadInput(f"Windows cannot have a file named {name!r}, so nobody there could play it. Try '{name}_game'.")
    module, notebook = home / "games" / f"{name}.py", home / "notebooks" / f"{name}.ipynb"
    if name in game_names() or notebook.exists():
        raise BadInput(f"There is already a {'game' if name in game_names() else 'notebook'} named {name!r}.")

    lists = {module.with_name(name + file.name.removeprefix(like)): file for file in TEMPLATES.glob(f"{like}-*.csv")}
    book = module.with_suffix(".md")
    for target in filter(Path.exists, [*lists, book]):
        raise BadInput(f"There is already a games/{target.name}, which the new game would read. Choose another name.")

    def filled_in(template: str) -> str:
        text = (TEMPLATES / template).read_text(encoding="utf-8")
        return text.replace("GAME_NAME", name).replace("GAME_TITLE", re.sub("[-_]", " ", name).title())

    (home / LOGS).mkdir(parents=True, exist_ok=True)
    create(module, filled_in(f"{like}.py.txt").encode())
    create(book, filled_in(f"{like}-rulebook.md").encode())
    for target, template in lists.items():
        create(target, template.read_bytes())
    create(notebook, nbformat.writes(notebook_from(filled_in(f"{like}.md"))).encode())
    return module, notebook


def notebook_from(markdown: str) -> nbformat.NotebookNode:
    """Build a notebook from Markdown, with a code cell for each ```python block."""
    parts = re.split(r"(?ms)^```python\n(.*?)^```$", markdown)
    makers: tuple[Any, Any] = (nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell)
    cells = [makers[at % 2](part.strip(), id=f"cell-{at}") for at, part in enumerate(parts) if part.strip()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook: nbformat.NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook
