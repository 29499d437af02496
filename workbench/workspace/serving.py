"""Starting JupyterLab, or the play page, on localhost with a token."""

import os
import secrets
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from workbench.core.game import load_game
from workbench.workspace.layout import lay_out
from workbench.workspace.new_game import notebook_from

MOST_UPLOAD = 256_000_000  # bytes; left alone, the server drops the connection at 10 MiB


def lab(home: Path, options: Sequence[str]) -> None:
    """`options` go to Jupyter as they are."""
    from jupyterlab.labapp import LabApp

    lay_out(home)
    _use_this_python()
    start = "--LabApp.default_url=/lab/tree/notebooks/start.ipynb"
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container, where there is no other user to be
        options = [*_unless_given(options, "--allow-root"), *options]
    ours = [
        *_unless_given(options, "--ip", "127.0.0.1"),
        *_unless_given(options, "--ServerApp.contents_manager_class", "workbench.workspace.reopening.Contents"),
        *_unless_given(options, "--ServerApp.tornado_settings", str({"websocket_max_message_size": MOST_UPLOAD})),
    ]
    LabApp.launch_instance([f"--ServerApp.root_dir={home}", start, *ours, *options])


def play(home: Path, game: str | None, variant: str | None, token: str | None, options: Sequence[str]) -> None:
    from workbench.workspace.play_server import Kernels, PlayServer

    rules = ""
    if game:
        kind = load_game(game).game.rules  # now, so that a wrong name is an error here and not on the page
        variant = variant and str(Path(variant).absolute() if Path(variant).is_file() else variant)
        if variant:
            kind.load(variant)
        rules = f"wb.load_game({game!r}).game.rules" + (f".load({variant!r})" if variant else "()")
    _use_this_python()
    code = f"import os\nimport workbench as wb\nos.chdir({str(home)!r})\nwb.play_page({rules})"
    notebook = notebook_from(f"```python\n{code}\n```")
    # The page lives in a folder of its own, so that Voilà serves none of the user's files.
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, page := Path(folder, "Playtest.ipynb"))
        ours = [
            *_unless_given(options, "--Voila.ip", "127.0.0.1"),
            f"--token={secrets.token_hex(24) if token is None else token}",
            f"--VoilaConfiguration.multi_kernel_manager_class={Kernels.__module__}.{Kernels.__name__}",
        ]
        PlayServer.launch_instance([str(page), *ours, *options])


def _unless_given(options: Sequence[str], name: str, value: str = "") -> list[str]:
    return [] if any(option.partition("=")[0] == name for option in options) else [f"{name}={value}" if value else name]


def _use_this_python() -> None:
    """So that `python` and `workbench` in Jupyter's terminals are ours, though the environment is not activated."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
