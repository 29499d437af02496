"""The product as people meet it."""

import os
import re
import signal
import time

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests.browser import add_fighter, photograph, press, set_field, type_dice


@pytest.fixture
def lab(chromium, home):
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)
        yield page, url
        assert not page.locator(".jupyter-widgets-error-widget").count()
        page.close()


@pytest.mark.parametrize(
    ("game", "numbers", "dice"),
    [
        ("matrix", {"physique": 5, "unarmed": 6, "quickness": 4}, ["+ + 0 -", "0"]),
        ("supers", {"brawn": 6, "coordination": 5, "melee": 4}, ["0", "3"]),
    ],
)
def test_a_newcomers_walk(lab, home, game, numbers, dice):
    page, url = lab
    assert b.status_without_token(f"{url}/api/contents") == 403
    page.goto(f"{url}/?token={b.TOKEN}")
    page.wait_for_function(b.READY)
    assert "start.ipynb" in page.url
    b.command(page, "application:toggle-left-area")
    if game != "matrix":
        first_cell = page.evaluate("window.jupyterapp.shell.currentWidget.content.widgets[2].model.sharedModel.source")
        b.run_cell(page, 2, first_cell.replace("matrix", game))
    b.run_all(page)

    builder, stepper = page.locator(".wb-builder"), page.locator(".wb-stepper")
    for name in ("Zoë <b>", "007"):
        set_field(builder, "name", name)
        for field, number in numbers.items():
            set_field(builder, field, number)
        press(builder, "Save character")
        expect(builder).to_contain_text(f"{name} can now be picked")
    photograph(builder, f"{game}-builder")
    set_field(builder, next(iter(numbers)), 99)
    expect(builder.get_by_role("alert")).to_contain_text("is 99, but must be from 0 to")

    add_fighter(stepper, 0, "Zoë <b>")
    add_fighter(stepper, 1, "007")
    photograph(stepper, f"{game}-setup")
    press(stepper, "Start the fight")
    expect(stepper.locator(".wb-card").first).to_contain_text("Zoë <b>")
    assert not list((home / "playtest-logs").glob("*.csv"))
    type_dice(page, stepper, *dice)
    expect(stepper.locator(".wb-story")).to_contain_text(re.compile("5 AP|initiative 10"))
    press(stepper, "One step")
    press(stepper, "This round")
    expect(stepper.locator(".wb-title")).to_contain_text("Round 2")
    photograph(stepper, f"{game}-duel")
    press(stepper, "To the end")
    expect(stepper.locator(".wb-prompt")).to_contain_text("wins in round")

    b.run_cell(page, 9)
    chart = page.locator(".jp-CodeCell").last
    expect(chart.locator("table")).to_contain_text("007")
    expect(chart.locator("img")).to_be_visible()
    (log,) = (home / "playtest-logs").glob("*.csv")
    written = log.read_bytes()
    b.run_all(page)
    expect(stepper).to_contain_text("Who fights?")
    assert [file.read_bytes() for file in (home / "playtest-logs").glob("*.csv")] == [written]


def test_an_evening_with_a_killed_kernel(lab, home):
    page, url = lab
    b.write_notebook(
        home / "notebooks" / "evening.ipynb",
        "import os\nimport ipywidgets\nimport workbench as wb\nfrom workbench.games import matrix\n"
        "print(f'pid {os.getpid()}')",
        "wb.stepper(matrix.Rules(), seed=11)",
        "print(f'{len(ipywidgets.widgets.widget._instances)} widgets')",
    )
    b.open_notebook(page, url, "notebooks/evening.ipynb")
    b.run_all(page)
    stepper = page.locator(".wb-stepper")
    prompt, story = stepper.locator(".wb-prompt"), stepper.locator(".wb-story")
    counted = page.locator(".jp-OutputArea").last.inner_text()
    b.run_all(page)
    expect(page.locator(".jp-InputPrompt").last).to_contain_text("6")
    assert page.locator(".jp-OutputArea").last.inner_text() == counted, "rerunning a cell leaves widgets behind"

    for side, names in enumerate([["Adept", "Rebel", "Hacker", "Brawler"], ["Guard"] * 4 + ["Agent"]]):
        for name in names:
            add_fighter(stepper, side, name)
    stepper.locator(".wb-side-1 select").last.select_option(label="Their tactic, dice rolled for them")
    stepper.get_by_placeholder("Tonight's question").fill("Is dodging worth an AP?")
    press(stepper, "Start the fight")
    press(stepper, "None")
    expect(prompt).to_have_text("Roll for AP")
    photograph(stepper, "evening-ap")
    type_dice(page, stepper, "+ + + +", "9", "-1 0 1 1", "0")
    expect(stepper.get_by_role("alert")).to_contain_text("Rebel, AP: 4dF cannot come to 9. Give a total from -4 to 4")
    stepper.locator(".wb-dice input").nth(1).fill("+4")
    page.keyboard.press("Enter")
    expect(story).to_contain_text("Adept has 10 AP (6+4)")

    def play_until_someone_acts():
        for _ in range(30):
            time.sleep(0.4)  # the prompt and its buttons arrive one after the other
            if prompt.inner_text().startswith("What does"):
                return
            b.answer(stepper, "Roll for me" if stepper.locator(".wb-dice").count() else "Dodge")
        raise AssertionError("no player got a go")

    def steps():
        return wb.read_logs().events.query("kind in ('roll', 'choice')")

    # An ordinary attack: a target, Go, and the dice. The double click must not answer what follows.
    play_until_someone_acts()
    go = stepper.get_by_role("button", name="Go", exact=True).element_handle()
    press(stepper, "Guard 2")
    go.wait_for_element_state("hidden")
    time.sleep(0.45)
    photograph(stepper, "evening-action")
    stepper.get_by_role("button", name="Go", exact=True).dblclick(delay=60)
    expect(prompt).to_contain_text("for attack")
    time.sleep(0.6)
    assert "attack" not in steps().query("source == 'rolled' and side == 0").topic.tolist()
    type_dice(page, stepper, "++0+")
    expect(story).to_contain_text(re.compile(r"attacks (the undefended )?Guard 2"))

    play_until_someone_acts()
    press(stepper, "Game master")
    stepper.get_by_placeholder("+2 or -1").fill("-2")
    stepper.get_by_placeholder("Reason, for the log").fill("smoke")
    press(stepper, "Apply")
    expect(story).to_contain_text("next attack roll (smoke)")
    photograph(stepper, "evening-master")
    press(stepper, "Game master")
    stepper.get_by_placeholder("A note on this moment").fill("=too many dodges")
    press(stepper, "Slow")
    expect(stepper).to_contain_text("Pinned “slow”")
    press(stepper, "↶ Undo")
    expect(story).not_to_contain_text("smoke")
    press(stepper, "↷ Redo")
    expect(story).to_contain_text("smoke")
    photograph(stepper, "stepper")
    story.locator(".wb-ruled").last.hover()
    expect(story.get_by_role("tooltip")).to_contain_text(re.compile("Stated|Inferred|Filled"))
    expect(story.get_by_role("tooltip")).to_be_in_viewport()
    b.command(page, "apputils:change-theme", theme="JupyterLab Dark")
    page.wait_for_function(f"document.body.dataset.jpThemeLight === 'false' && {b.READY}")
    photograph(stepper, "stepper-dark")

    before = [
        each.text_content() for each in (prompt, story.locator(".widget-html").first, stepper.locator(".wb-cards"))
    ]
    kernel = page.get_by_text(re.compile(r"^pid \d+"))
    os.kill(int(kernel.inner_text().split()[1]), signal.SIGKILL)
    page.get_by_role("dialog").get_by_role("button").last.click()
    b.run_all(page)
    press(stepper, "Resume")
    expect(prompt).to_have_text(before[0])
    assert [
        each.text_content() for each in (story.locator(".widget-html").first, stepper.locator(".wb-cards"))
    ] == before[1:]

    press(stepper, "To the end")
    stepper.get_by_placeholder("Player").fill("Player A")
    stepper.locator(".wb-rating-fun").get_by_role("button", name="4").click()
    photograph(stepper, "evening-debrief")
    press(stepper, "Save debrief")
    expect(stepper).to_contain_text("Thank you, Player A")
    press(stepper, re.compile("^Next fight"))
    expect(stepper).to_contain_text("as they were")

    logs = wb.read_logs()
    assert logs.problems.empty
    assert logs.fights[["result", "play", "tonight", "undos"]].values.tolist() == [
        ["won", "table", "Is dodging worth an AP?", 1]
    ]
    assert logs.events.query("kind == 'note'").text.tolist() == ["=too many dodges"]
    assert logs.events.query("kind == 'debrief'").fun.tolist() == [4]


def test_the_rule_editor_and_the_explorer(lab, home):
    page, url = lab
    b.write_notebook(
        home / "notebooks" / "bench.ipynb",
        "import workbench as wb\nfrom workbench.games import matrix, supers\nb = matrix.roster['Brawler']",
        "wb.builder(supers.Rules(), supers.roster['Research mage'])",
        "wb.explorer()",
        "wb.rule_editor(matrix.Rules(), [b], [b.replace(name='Tank', armor=1)])",
    )
    b.open_notebook(page, url, "notebooks/bench.ipynb")
    b.run_all(page)
    editor, builder, explorer = (page.locator(f".wb-{name}") for name in ("editor", "builder", "explorer"))
    expect(editor.locator(".wb-verdict")).to_contain_text("no detectable difference")
    set_field(editor, "attack_cost", 3)
    expect(editor).to_contain_text("Attack cost is 3 instead of 2.")
    expect(editor.locator(".wb-verdict")).to_contain_text(
        re.compile("“changed” (raises|lowers).*given 20,000 fights"), timeout=90_000
    )
    editor.get_by_placeholder("Name this variant").fill("Dear attacks")
    press(editor, "Save variant")
    expect(editor).to_contain_text("variants/matrix/dear-attacks.toml")
    photograph(editor, "editor")
    press(editor, "Play it")
    expect(editor.locator(".wb-stepper .wb-title")).to_contain_text("rules: Dear attacks")

    set_field(builder, "magic", 7)
    expect(builder.locator(".wb-summary")).to_contain_text("15 over the 20 allowed")
    expect(builder.locator(".wb-summary")).to_contain_text("Powerblast 3")
    builder.locator(".wb-field-spells").get_by_role("button", name="+ Add").click()
    expect(builder.locator(".wb-summary")).to_contain_text("Powerblast 6")
    photograph(page, "spell-book")

    with page.expect_file_chooser() as chooser:
        explorer.get_by_role("button", name="Upload logs").click()
    chooser.value.set_files(sorted((home / "playtest-logs" / "examples" / "automatic").glob("*.csv")))
    expect(explorer).to_contain_text("5 fights: 5 of automatic play")
    photograph(explorer, "explorer")

    b.run_cell(
        page,
        1,
        "def damage(rules, attacker, weapon):\n    while True:\n        pass\n"
        "wb.simulate(matrix.Rules().with_rule(damage), b, b)",
    )
    expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text(
        re.compile("damage, line [23] of its cell.*endless loop")
    )
    b.run_cell(page, 1, "wb.simulate(matrix.Rules(), b, b, fights=10**9)", wait=False)
    expect(page.get_by_text("fights/s")).to_be_visible()
    photograph(page, "progress")
    b.command(page, "notebook:interrupt-kernel")
    expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("KeyboardInterrupt")


def test_the_play_page_on_a_tablet(chromium, home):
    with b.started(home, "play", "--token", "se cret&", "supers", "--no-browser") as server:
        page = b.new_page(chromium, viewport={"width": 768, "height": 1024}, has_touch=True)
        page.goto(server.printed.partition("?")[0])
        assert "/login" in page.url
        page.goto(server.printed)
        stepper = page.locator(".wb-stepper")
        expect(stepper).to_contain_text("Who fights?")
        add_fighter(stepper, 0, "Bob")
        add_fighter(stepper, 1, "George")
        press(stepper, "Start the fight")
        type_dice(page, stepper, "10", "1")
        press(stepper, "Go")
        type_dice(page, stepper, "7", "5")
        type_dice(page, stepper, "4")
        expect(stepper.locator(".wb-story")).to_contain_text("18 against 15, hit by 3")
        expect(stepper.locator(".wb-story")).to_contain_text("6 Severe: 6")
        press(stepper, "Log")
        with page.expect_download() as download:
            stepper.get_by_text("Download the log").click()
        assert download.value.path().read_bytes() == next((home / "playtest-logs").glob("*.csv")).read_bytes()
        assert "import" not in page.locator("body").inner_text()
        photograph(page, "tablet")
        for tab, link in (("Characters", "Sheet to print"), ("Rules", "One page to print")):
            press(page, tab)
            if tab == "Rules":
                page.locator("details", has_text=link).locator("summary").first.click()
            with page.expect_download() as download:
                page.get_by_text(link).click()
            assert page.evaluate("[...document.querySelectorAll('.wb')].every(p => p.scrollWidth <= p.clientWidth + 1)")
            photograph(page, f"tablet-{tab}")
            paper = b.new_page(chromium)
            paper.set_content(download.value.path().read_text(encoding="utf-8"))
            assert len(re.findall(rb"/Type /Page\b", paper.pdf(format="A4", prefer_css_page_size=False))) == 1
        page.close()


def test_a_notebook_reopened_on_a_new_kernel_shows_stills(lab, home):
    page, url = lab
    cells = ("import os, workbench as wb\nprint(f'pid {os.getpid()}')", "wb.builder(wb.load_game('matrix').Rules())")
    b.write_notebook(home / "notebooks" / "saved.ipynb", *cells)
    b.open_notebook(page, url, "notebooks/saved.ipynb")
    b.run_all(page)
    set_field(page.locator(".wb-builder"), "name", "Half done")
    b.command(page, "docmanager:save")
    b.open_notebook(page, url, "notebooks/saved.ipynb")
    expect(page.locator(".wb-field-name input")).to_have_value("Half done")

    os.kill(int(page.get_by_text(re.compile(r"^pid \d+")).inner_text().split()[1]), signal.SIGKILL)
    page.get_by_role("dialog").get_by_role("button").last.click()
    expect(page.locator(".wb-builder")).to_have_class(re.compile("disconnected"))
    photograph(page, "kernel-gone")
    b.open_notebook(page, url, "notebooks/saved.ipynb")
    expect(page.get_by_text("A still of a live panel")).to_be_visible()
    assert "model not found" not in page.locator("body").inner_text()
