"""Guests in real browsers, with the host in a script, on the play page, in JupyterLab and behind nginx."""

import socket
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests.guests.phones import LOCAL, Phone, answers, brawl, party, standoff, until
from workbench.games import matrix
from workbench.play import FIGHT_LOCK

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
http {{
  access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {{
    listen 127.0.0.1:{outer} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location /games/table/ {{ proxy_pass http://127.0.0.1:{inner}{stripped}; }}
  }}
}}
"""


@pytest.fixture
def join(chromium):
    """Opens a link on a new phone, and takes a seat. No phone may have an error, or ask another host for anything."""
    pages, faults = [], []

    def join(url, name, *fighters, **options):
        pages.append(page := chromium.new_context(**PHONE, **options).new_page())
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(url)
        page.get_by_label("Your name").fill(name)
        for fighter in fighters:
            page.get_by_label(fighter, exact=True).check()
        b.photograph(page, f"guest-joining-{name}")
        page.get_by_role("button", name="Join").click()
        expect(page.locator("header")).to_contain_text(name)
        return page

    yield join
    for page in pages:
        page.context.close()
    assert faults == []


def tap(page, *names):
    for name in names:
        b.press(page, name)


def settled_steps(fight):
    """Answers that are sent together are played one by one, so this waits for the last."""
    with FIGHT_LOCK:
        return fight.steps


def free_port():
    with socket.create_server((LOCAL, 0)) as probe:
        return probe.getsockname()[1]


def test_three_guests_play_a_round(join):
    stepper, invitation = brawl(3, 2)
    ann, bo = join(invitation.url, "Ann", "Neo"), join(invitation.url, "Bo", "Trin", "Dozer", color_scheme="dark")
    cat, fight = join(invitation.url, "Cat"), stepper.fight
    assert (
        ann.evaluate("performance.getEntries().reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)") < 300_000
    )
    expect(cat.locator(".status")).to_have_text("Waiting for Ann, Bo…")
    assert ann.title().startswith("● Your turn")
    for key in ("plus", "plus", "minus"):
        ann.get_by_role("button", name=key).tap()
    ann.reload()
    expect(ann.locator(".wb-dice input")).to_have_value("[+ + -]")
    b.photograph(ann, "guest-rolling")
    b.photograph(bo, "guest-rolling-dark")
    tap(bo, "Roll for me")
    expect(bo.locator(".status")).to_contain_text("Waiting for Ann")
    b.photograph(bo, "guest-waiting-dark")
    ann.context.set_offline(True)
    tap(ann, "plus", "Enter the dice")
    ann.context.set_offline(False)
    until(lambda: ann.wait_for_timeout(50) or settled_steps(fight) >= 5)
    assert answers(fight)[["player", "faces"]].values.tolist()[0] == ["Ann", "[+ + - +]"]

    has_picked = False
    while fight.round == 1:
        until(lambda: invitation.room.is_up_to_date)
        steps, page = fight.steps, ann if fight.question.fighter == "Neo" else bo
        expect(page.locator(".wb-question")).to_be_visible()
        time.sleep(0.45)
        if page.locator("[data-pick]").count() and not has_picked:
            b.photograph(page, "guest-choosing")
            last, has_picked = page.locator("fieldset").nth(1).locator("input").last, True
            wanted = last.input_value()
            last.check()
            time.sleep(0.45)
        page.locator(".wb-answers :is([data-automatic], .wb-primary)").last.click()
        until(lambda steps=steps: settled_steps(fight) > steps)
    assert wanted in list(answers(fight).choice)
    expect(cat.locator("header")).to_contain_text("Round 2")
    b.photograph(cat, "guest-watching")

    tap(bo, "Story")
    b.photograph(bo, "guest-story-dark")
    tap(bo, "Rules")
    expect(bo.frame_locator("iframe").locator("h1").first).to_contain_text("Matrix")
    b.photograph(bo, "guest-rules-dark")
    tap(ann, "Notes")
    ann.get_by_label("Note", exact=True).fill("<b>Too slow</b>")
    tap(ann, "Slow")
    ann.locator("[name=fun][value='4']").check()
    b.photograph(ann, "guest-notes")
    tap(ann, "Save debrief")
    expect(ann.locator("[data-part=debrief]")).to_contain_text("Yours is in")
    expect(ann.locator(".wb-note")).to_have_text("Slow, from Ann: <b>Too slow</b>")
    assert [(each["player"], each.get("fun")) for each in fight.view.feedback] == [("Ann", None), ("Ann", 4)]
    invitation.remove("Cat")
    invitation.remove("Bo")
    for name in ("Trin", "Dozer"):
        cat.get_by_label(name, exact=True).check()
    Phone(invitation, "Di", "Trin")
    expect(cat.locator("#message")).to_have_text("No longer free to play: Trin.")
    expect(cat.get_by_label("Dozer", exact=True)).to_be_checked()
    report = wb.report(fight.path, player_names=False).read_text(encoding="utf-8")
    assert [each in report for each in ("time, by player", "Player 2", ">Ann", " Ann")] == [True, True, False, False]


def link_in(page):
    return page.frame_locator(".wb-link-card").locator("code").inner_text()


def test_guests_come_back_when_the_play_page_is_reloaded_or_its_kernel_killed(chromium, join, home):
    standoff()
    with b.started(home, "play", "standoff", "--guests", "--guests-host", LOCAL, "--no-browser") as server:
        host = b.new_page(chromium)
        host.goto(server.printed)
        url = link_in(host)
        ann, bo = join(url, "Ann"), join(url, "Bo", color_scheme="dark")
        b.photograph(host, "host-setting-up")
        for side, name in enumerate(["Kid", "Marshal"]):
            b.add_fighter(host, side, name)
        b.press(host, "Start the scene")
        tap(ann, "Take Kid")
        host.locator(".wb-guests .wb-field", has_text="Marshal").locator("select").select_option(label="Bo")
        tap(bo, "4", "Enter the dice")
        expect(bo.locator(".wb-prompt")).to_contain_text("plan")
        b.photograph(bo, "guest-secret-dark")
        tap(bo, "Wait")
        expect(bo.locator(".status")).to_contain_text("plan: wait")
        b.photograph(host, "host-inviting")
        for is_killed, taps in ((False, ["6", "Enter the dice"]), (True, ["Draw"])):
            if is_killed:
                for kernel in psutil.Process(server.process.pid).children():
                    kernel.kill()
                expect(ann.locator("#connection")).to_contain_text("Out of touch")
            host.reload()
            host.locator(".wb-offer").get_by_role("button", name="Resume").click()
            expect(host.locator(".wb-guest-list")).to_contain_text("Ann Kid")
            expect(host.locator(".wb-away")).to_have_count(0)
            tap(ann, *taps)
            expect(ann.locator(".wb-cards")).to_contain_text("6" if not is_killed else "?")
        for page in (ann, bo, host):
            expect(page.locator(".wb-story")).to_contain_text("Kid reveals plan: draw. Marshal reveals plan: wait")
        host.context.close()


def test_guests_play_while_a_cell_runs_and_the_saved_notebook_holds_no_secret(chromium, join, home):
    b.write_notebook(
        notebook := home / "notebooks" / "table.ipynb",
        "import workbench as wb\nfrom workbench.games import matrix\n"
        "stepper = wb.stepper(matrix.Rules(), matrix.roster['Guard'], matrix.roster['Brawler'])\nstepper",
        f"stepper.invite(host='{LOCAL}').url",
        "import time\nwhile not stepper.fight.view.feedback:\n    time.sleep(0.1)\nprint('noted')",
    )
    with b.served(home, "lab") as lab:
        host = b.new_page(chromium)
        b.open_notebook(host, lab, "notebooks/table.ipynb")
        b.command(host, "@jupyter-widgets/jupyterlab-manager:saveWidgetState")
        b.run_cell(host, 0)
        expect(host.get_by_role("button", name="Invite players")).to_be_visible()
        b.photograph(host, "host-before-inviting")
        b.run_cell(host, 1)
        b.run_cell(host, 2, wait=False)
        url = link_in(host.locator(".wb-stepper"))
        ann = join(url, "Ann", "Guard", "Brawler")
        tap(ann, "Roll for me")
        expect(host.locator(".wb-stepper .wb-story")).to_contain_text("Round 1")
        tap(ann, "Notes", "Fun")
        expect(host.locator(".jp-OutputArea-output pre")).to_have_text("noted")
        b.photograph(host, "host-in-lab")
        b.command(host, "docmanager:save")
        saved = until(lambda: "widget-state" in (text := notebook.read_text(encoding="utf-8")) and text)
        address, secret = url.split("/")[2:4]
        assert ("wb-link-card" in saved, address in saved, secret in saved) == (True, False, False)
        host.context.close()


@contextmanager
def nginx(folder, **values):
    (folder / "nginx.conf").write_text(NGINX.format(**values), encoding="utf-8")
    keys = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    )
    subprocess.run([b.need("openssl"), *keys.split()], cwd=folder, check=True, capture_output=True)
    with subprocess.Popen([b.need("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            until((folder / "nginx.pid").exists)
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("stripped", ["/", ""], ids=["the folder is stripped", "the folder is passed on"])
def test_a_guest_plays_through_https_in_a_subfolder(join, tmp_path, stripped):
    stepper, outer, inner = wb.stepper(matrix.Rules(), *party(2)), free_port(), free_port()
    invitation = stepper.invite(host=LOCAL, port=inner, public_url=f"https://{LOCAL}:{outer}/games/table/")
    assert invitation.url.startswith(f"https://{LOCAL}:{outer}/games/table/")
    with nginx(tmp_path, outer=outer, inner=inner, stripped=stripped):
        ann = join(invitation.url[:-1], "Ann", "Neo", "Trin", ignore_https_errors=True)
        tap(ann, "Roll for me")
        expect(ann.locator(".wb-story")).to_contain_text("Neo")
        ann.goto(invitation.replace_link())
        expect(ann.locator("header")).to_contain_text("Ann")
        tap(ann, "Rules")
        expect(ann.frame_locator("iframe").locator("h1").first).to_contain_text("Matrix")
    assert list(answers(stepper.fight).player[:2]) == ["Ann", "Ann"]
