"""The play page keeps its address across a restart, and stays closed to anyone without it."""

import socket
import sys
from urllib.parse import urlsplit

import platformdirs
import pytest
from playwright.sync_api import expect

from tests import browser as b
from workbench.workspace.play_address import PlayAddress, load_address, save_address


@pytest.fixture
def state(home, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: home.parent / "state")
    return home.parent / "state"


def test_each_workspace_has_its_own_address_and_holds_no_secret(home, state):
    save_address(home, address := PlayAddress(port=8870))
    assert load_address(home) == address
    assert load_address(home / "other").token != address.token
    assert not list(home.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_a_token_that_others_could_read_is_replaced(home, state):
    save_address(home, address := PlayAddress())
    (file,) = state.rglob("*.json")
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    file.chmod(0o644)
    assert load_address(home).token != address.token


@pytest.mark.parametrize("damage", ["", "[]", '{"token": ""}', '{"token": 5}', '{"port": "x"}', '{"other": 1}'])
def test_a_damaged_file_gives_a_new_token_and_never_an_open_door(home, state, damage):
    save_address(home, PlayAddress())
    next(state.rglob("*.json")).write_text(damage, encoding="utf-8")
    assert (len(load_address(home).token), load_address(home).port) == (48, 0)


def test_a_workspace_that_contains_the_users_settings_still_holds_no_secret(home, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: home / "state")
    monkeypatch.setattr(platformdirs, "user_runtime_path", lambda *_, **__: home.parent / "run")
    save_address(home, address := PlayAddress())
    assert (load_address(home), list(home.iterdir())) == (address, [])


@pytest.mark.slow
def test_a_reload_after_a_restart_carries_on(chromium, home):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    page = b.new_page(chromium)
    stepper = page.locator(".wb-stepper:visible")
    with b.started(home, "play", "matrix", f"--port={port}") as first:
        page.goto(first.printed)
        b.add_fighter(stepper, 0, "Brawler")
        b.add_fighter(stepper, 1, "Guard")
        b.press(stepper, "Start the fight")
        b.type_dice(page, stepper, "2", "1")
        expect(stepper).to_contain_text("Does Guard defend?")
    expect(page.get_by_text("This page has lost touch")).to_be_visible()

    with b.started(home, "play", "matrix") as second:
        assert second.printed == first.printed
        page.reload()
        expect(stepper).to_contain_text("unfinished")
        b.photograph(page, "play-restarted")
        stranger = b.new_page(chromium)
        stranger.goto(f"http://127.0.0.1:{port}/")
        expect(stranger.get_by_label("Password or token")).to_be_visible()
    token = urlsplit(first.printed).query.removeprefix("token=").encode()
    assert not [file for file in home.rglob("*") if file.is_file() and token in file.read_bytes()]

    with b.started(home, "play", "--new-token", "matrix"):
        page.reload()
        expect(page.get_by_label("Password or token")).to_be_visible()
