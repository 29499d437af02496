"""Starts JupyterLab or the play page on localhost, protected by a token."""

import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import nbformat

from workbench.core.game import load_game
from workbench.guests.addresses import checked_address
from workbench.workspace.layout import lay_out
from workbench.workspace.new_game import notebook_from
from workbench.workspace.play_address import PlayAddress, load_address, save_address

MOST_UPLOAD = 256_000_000  # bytes; left alone, the server drops the connection at 10 MiB


def lab(home: Path, options: Sequence[str]) -> None:
    """Lay out the workspace and run JupyterLab until interrupted. `options` are passed to Jupyter."""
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


def play(
    home: Path,
    game: str | None,
    variant: str | None,
    token: str | None,
    options: Sequence[str],
    new_token: bool = False,
    guests: tuple[str | None, int | None, str | None] | None = None,
) -> None:
    """Serve the play page until interrupted, at the address that it had last time. `options` are passed to Voilà.

    With `guests`, the page invites players as it opens. It holds the host, port and public address to give them.
    """
    from workbench.workspace.play_server import Kernels, PlayServer

    rules = ""
    if game:
        kind = load_game(game).game.rules  # now, so that a wrong name is an error here and not on the page
        variant = variant and str(Path(variant).absolute() if Path(variant).is_file() else variant)
        if variant:
            kind.load(variant)
        rules = f"wb.load_game({game!r}).game.rules" + (f".load({variant!r})" if variant else "()")
    _use_this_python()
    code = f"import os\nimport workbench as wb\nos.chdir({str(home)!r})\npage = wb.play_page({rules})\n"
    if guests:
        checked_address(*guests)  # now, for the same reason
        code += f"page.invite{guests!r}\n"
    code += "page"
    notebook = notebook_from(f"```python\n{code}\n```")
    address = load_address(home)
    if new_token:
        address = PlayAddress(port=address.port)
    # The page lives in a folder of its own, so that Voilà serves none of the user's files.
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, page := Path(folder, "Playtest.ipynb"))
        ours = [
            *_unless_given(options, "--Voila.ip", "127.0.0.1"),
            f"--token={address.token if token is None else token}",
            f"--VoilaConfiguration.multi_kernel_manager_class={Kernels.__module__}.{Kernels.__name__}",
        ]
        server = PlayServer.instance(**({"port": address.port} if address.port else {}))  # a --port option overrides it
        server.on_listening = partial(_remember, home, address)
        server.initialize([str(page), *ours, *options])
        server.start()


def _remember(home: Path, address: PlayAddress, port: int) -> None:
    try:
        save_address(home, replace(address, port=port))
    except OSError as cause:
        print(f"This address cannot be remembered, so a restart will give a new one: {cause}", file=sys.stderr)


def _unless_given(options: Sequence[str], name: str, value: str = "") -> list[str]:
    return [] if any(option.partition("=")[0] == name for option in options) else [f"{name}={value}" if value else name]


def _use_this_python() -> None:
    """Put this environment first on PATH, so that Jupyter's terminals find its `python` and `workbench`."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
