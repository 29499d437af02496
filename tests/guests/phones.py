"""A guest's phone without a browser, and tables for it to join. Everything is on loopback."""

import html
import http.client
import json
import re
import secrets
import time
from pathlib import Path
from urllib.parse import urlsplit

import workbench as wb
from workbench.games import matrix
from workbench.play import FIGHT_LOCK

LOCAL = "127.0.0.1"


def until(condition, seconds=10):
    due = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < due, "it never happened"
        time.sleep(0.005)
    return found


def request(url, body=None, seat=""):
    parts = urlsplit(url)
    assert parts.hostname == LOCAL
    connection = http.client.HTTPConnection(LOCAL, parts.port, timeout=10)
    try:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", parts.path, data, {"X-Seat": seat} if seat else {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


class Phone:
    """`invitation` may be just the link, if the host is another process."""

    def __init__(self, invitation, name=None, *fighters):
        self.invitation, self.url, self.seat, self.name = (
            invitation,
            str(getattr(invitation, "url", invitation)),
            "",
            name,
        )
        if name:
            reply = self.send("join", name=name, fighters=fighters)
            assert "seat" in reply, reply
            self.seat = reply["seat"]

    def post(self, message):
        return json.loads(request(self.url + "send", message, self.seat)[1])

    def send(self, do, **values):
        """Returns the reply, once the host's screen has followed too."""
        reply = self.post({"id": secrets.token_hex(16), "do": do, **values})
        with FIGHT_LOCK:
            return reply

    @property
    def page(self):
        until(lambda: isinstance(self.invitation, str) or self.invitation.room.is_up_to_date)
        status, text = request(self.url + "poll", {"have": {}}, self.seat)
        assert status == 200, text
        return {name: part for name, (_, part) in json.loads(text)["parts"].items()}

    def reads(self, part):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.page[part])).split())

    @property
    def form(self):
        """The answers that the open form would send untouched: the first option, the picks, or None for each box."""
        form = self.page["question"]
        if button := re.search(r"data-send='([^']*)'", form):
            return json.loads(button[1])["answers"]
        picks = re.findall(r'name="(\w+)" value="([^"]*)" data-pick checked', form)
        boxes = re.findall(r'type="text" name="(\w+)"', form)
        return {ticket: html.unescape(value) for ticket, value in picks} | dict.fromkeys(boxes)

    def answer(self, *values):
        form = self.form
        return self.send("answer", answers=dict(zip(form, values, strict=True)) if values else form)

    @property
    def take_back_ticket(self):
        found = re.search(r'"ticket": "(\w+)"', self.page["status"])
        return found[1] if found else ""

    def take_back(self):
        return self.send("take back", ticket=self.take_back_ticket)


def party(count=3):
    return [
        matrix.roster["Brawler"].replace(name=name)
        for name in ["Neo", "Trin", "Dozer", "Tank", "Apoc", "Switch", "Mouse", "Cy"][:count]
    ]


def brawl(players=3, guards=4, seed=1):
    """A stepper whose foes are on their tactic, and its invitation."""
    stepper = wb.stepper(matrix.Rules(), party(players), [matrix.roster["Guard"]] * guards, seed=seed)
    for each in stepper.fight.fighters[players:]:
        stepper.fight.run(each.name, "tactic", "auto")
    return stepper, stepper.invite(host=LOCAL)


def standoff():
    """The manual's game of secrets."""
    manual = (Path(__file__).parents[2] / "docs" / "game-master.md").read_text(encoding="utf-8")
    Path("games").mkdir(exist_ok=True)
    code = re.search(r"(?ms)^# games/standoff.py\n(.*?)^```", manual)[1]
    Path("games/standoff.py").write_text(code, encoding="utf-8")
    return wb.load_game("standoff")


def answers(fight):
    rows = wb.read_logs(fight.path).events
    return rows[rows.kind.isin(["roll", "choice", "draw", "text"])]
