import platformdirs
import pytest

from workbench.guests import server
from workbench.widgets.parts.panel import Panel


@pytest.fixture(autouse=True)
def state(home, monkeypatch):
    """The user's own state folder is a scratch one, and no test leaves a server listening."""
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: home.parent / "state")
    before = set(Panel.all_open)
    yield home.parent / "state"
    for panel in set(Panel.all_open) - before:
        panel.close()


@pytest.fixture
def unhurried(monkeypatch):
    """Tests tap faster than any person."""
    for name in ("MESSAGE_RATE", "REQUEST_RATE"):
        monkeypatch.setattr(server, name, (10**6, 10**6))
