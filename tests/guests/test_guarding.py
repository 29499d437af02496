"""A guest can do nothing but play, and the secrets stay out of everything that gets shared."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import ipywidgets as w
import psutil
import pytest
from IPython.core.formatters import DisplayFormatter
from ipywidgets.embed import dependency_state

import workbench as wb
from tests.guests.phones import LOCAL, Phone, brawl, party, request, until
from tests.widgets.driving import button, inside, shown
from workbench.core.errors import BadInput
from workbench.games import matrix
from workbench.guests import addresses, limits, seating, server
from workbench.guests.memory import Address
from workbench.widgets.play_page import PlayPage

MARKUP = "<img src=x onerror=f()>"


def listening():
    return {each.laddr for each in psutil.Process().net_connections("tcp") if each.status == psutil.CONN_LISTEN}


def interfaces(monkeypatch, down=(), **named):
    found = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in named.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name not in down) for name in found}
    )


@pytest.mark.parametrize(
    ("named", "picked"),
    [
        ({"lo": LOCAL, "docker0": "172.17.0.1", "wlan0": "10.0.0.7", "vboxnet0": "192.168.56.1"}, "10.0.0.7"),
        ({"eth0": "192.168.1.2", "Wi-Fi": "192.168.1.9", "utun3": "10.8.0.2"}, "192.168.1.9"),
        ({"lo": LOCAL, "eth1": "203.0.113.5", "en0": "169.254.3.4"}, LOCAL),
    ],
)
def test_the_address_is_the_local_networks_and_never_a_public_one(monkeypatch, named, picked):
    interfaces(monkeypatch, down=["eth0"], **named)
    assert addresses.listening_host(Address()) == picked
    assert addresses.base_url(Address(host="0.0.0.0"), "0.0.0.0", 80) == f"http://{picked}:80"
    assert addresses.listening_host(Address(public_url="https://example.org")) == LOCAL


@pytest.mark.parametrize(
    "given", [{"host": "example.org"}, {"port": 70_000}, {"public_url": "example.org"}, {"public_url": "https://a/?b"}]
)
def test_a_bad_address_is_refused(given):
    with pytest.raises(BadInput, match="but must be"):
        wb.stepper(matrix.Rules(), *party(2)).invite(**{"host": LOCAL, **given})


def test_nothing_listens_until_the_host_invites_or_after_they_stop():
    before, stepper = listening(), wb.stepper(matrix.Rules(), *party(2))
    assert listening() == before
    url = stepper.invite(host=LOCAL).url
    assert {each.ip for each in listening() - before} == {LOCAL}
    assert "Listening on this computer only" in shown(stepper)
    button(stepper, "Stop inviting").click()
    assert (listening(), "Listening" in shown(stepper)) == (before, False)
    button(stepper, "Invite players").click()  # at the address last given
    assert request(url)[0] == 200


@pytest.mark.slow
def test_a_kits_page_has_no_button():
    labels = [each.description for each in inside(PlayPage(matrix.Rules()), w.Button)]
    assert ("Start the fight" in labels, "Invite players" in labels) == (True, False)


@pytest.mark.slow
def test_ordinary_play_imports_no_server():
    code = (
        "import sys, workbench as wb; from workbench.games import matrix as m;"
        "wb.stepper(m.Rules(), m.roster['Guard'], m.roster['Guard']).fight.finish();"
        "print({'segno', 'psutil', 'tornado.web'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"set()"


def test_no_secret_or_port_is_in_the_workspace_the_widgets_or_a_cells_output(home, state, caplog):
    stepper, invitation = brawl(2, 1)
    Phone(invitation, "Ann", "Neo")
    bo = Phone(invitation, "Bo", "Trin")
    bo.answer()
    request(invitation.url + "missing")
    link = urlsplit(invitation.url)
    outputs = [DisplayFormatter().format(each) for each in (stepper, invitation, invitation.url)]
    files = [each.read_text(encoding="utf-8") for each in home.rglob("*.*") if each.is_file()]
    shared = str([outputs, files, dependency_state(stepper), caplog.text])
    assert (len(files), "Trin" in shared) == (1, True)
    assert [each for each in (link.path.strip("/"), bo.seat, f":{link.port}") if each in shared] == []
    [file] = state.rglob("*.json")
    assert bo.seat in file.read_text(encoding="utf-8")
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    card = invitation.card.split('src="')[1].split('"')[0]
    assert invitation.url in request(card)[1]
    assert request(f"http://{link.netloc}{urlsplit(card).path}")[0] == request(card[:-1])[0] == 404


def test_only_the_page_is_served_and_only_by_the_present_link():
    _, invitation = brawl(1, 1)
    ann, root = Phone(invitation, "Ann", "Neo"), invitation.url.rsplit("/", 2)[0]
    wrong = [root + "/", root + "/guest.js", root + "/api/kernels", ann.url + "../x", ann.url + "room.py"]
    assert {request(each)[0] for each in wrong} == {404}
    assert [request(each)[0] for each in (ann.url, ann.url[:-1], ann.url + "guest.js")] == [200, 302, 200]
    assert request(ann.url + "poll", {}, "0" * 32)[0] == 403
    new = invitation.replace_link()
    assert (request(ann.url)[0], request(ann.url + "poll", {}, ann.seat)[0]) == (404, 404)
    ann.url = new
    assert ann.answer() == {}


def test_bad_messages_are_refused_and_change_nothing(unhurried):
    stepper, invitation = brawl(1, 1)
    ann, send = Phone(invitation, "Ann", "Neo"), invitation.url + "send"
    note = {"id": "0" * 16, "do": "note", "tag": "fun"}
    bodies = [
        b"",
        b"[" * 9_000,
        b"\xff",
        {"do": "undo"},
        note | {"text": 5},
        note | {"text": "\ud800"},
        note | {"x": 1},
    ]
    assert {request(send, body, ann.seat)[0] for body in bodies} == {400}
    assert request(send, b" " * (server.MOST_BYTES + 1), ann.seat)[0] == 413
    refusals = [
        ann.send("note", tag="rude"),
        ann.send("debrief", fight=stepper.fight.view.id, ratings={"fun": 6}),
        ann.send("debrief", fight="another", ratings={"fun": 1}),
        ann.answer("9" * 2_000),
        Phone(invitation).send("note", tag="fun"),
        *(Phone(invitation).send("join", name=name) for name in ("", "ANN", "host", "x" * 31, "a\0")),
    ]
    assert [each for each in refusals if "refused" not in each] == []
    assert (stepper.fight.view.has_log, stepper.error, list(invitation.guests)) == (False, "", ["Ann"])


def test_a_message_that_is_sent_again_counts_once():
    stepper, invitation = brawl(1, 1)
    phone, join = Phone(invitation), {"id": "1" * 16, "do": "join", "name": "Ann"}
    phone.seat = phone.post(join)["seat"]
    assert Phone(invitation).post(join) == {"seat": phone.seat}
    replies = [phone.post({"id": "2" * 16, "do": "note", "tag": "fun"}) for _ in range(2)]
    assert (["refused" in each for each in replies], len(stepper.fight.view.feedback)) == ([False, True], 1)


def test_a_guests_text_stays_text():
    stepper, invitation = brawl(2, 1)
    ann, bo = Phone(invitation, MARKUP, "Neo"), Phone(invitation, "=1+1", "Trin")
    ann.send("note", tag="fun", text=MARKUP)
    ann.answer()
    bo.answer()
    for screen in (shown(stepper), *(" ".join(each.page.values()) for each in (ann, bo, Phone(invitation)))):
        assert ("<img" in screen, "&lt;img" in screen) == (False, True)
    assert ",'=1+1," in stepper.fight.path.read_text(encoding="utf-8")


def test_guests_are_capped(monkeypatch):
    monkeypatch.setattr(seating, "MOST_GUESTS", 1)
    _, invitation = brawl(1, 1)
    Phone(invitation, "Ann")
    assert "full" in Phone(invitation).send("join", name="Bo")["refused"]


@pytest.mark.slow
def test_a_flooding_or_stalled_guest_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(server, "MESSAGE_RATE", (5, 0.01))
    monkeypatch.setattr(limits, "MOST_CONNECTIONS", 10)
    stepper, invitation = brawl(2, 1)
    ann, bo = Phone(invitation, "Ann", "Neo"), Phone(invitation, "Bo", "Trin")
    junk = json.dumps({"id": "0" * 16, "do": "take back", "ticket": "x"}).encode()
    assert [request(bo.url + "send", junk, bo.seat)[0] for _ in range(7)] == [200] * 5 + [429] * 2
    with ExitStack() as stack:
        stalled = [stack.enter_context(socket.create_connection((LOCAL, urlsplit(bo.url).port), 10)) for _ in range(15)]
        assert (ann.answer(), until(lambda: stepper.fight.steps)) == ({}, 1)
        assert stalled[0].recv(1) == b""
