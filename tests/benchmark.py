"""Speed, as ratios within one run: `python -m tests.benchmark`. docs/performance.md explains each figure."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from unittest import mock

import psutil

import workbench as wb
from tests import browser, drafting
from tests.analysis.benchmark import balance
from tests.benchmark_kit import kit
from tests.guests.benchmark import guests
from tests.learning.benchmark import learning
from tests.pieces import starter
from tests.simulation.benchmark import unheld_rows
from tests.widgets.driving import button, field
from workbench.core.lineup import Lineup
from workbench.core.table import Table
from workbench.games import matrix
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.kernel import Kernel
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.syntax import calls
from workbench.simulation.compiler.syntax.table_hooks import figure_counting
from workbench.simulation.runner import Runner

RULES = matrix.Rules()
QUICK = matrix.Character(name="Quick", physique=4, unarmed=5, quickness=5)
TOUGH = matrix.Character(name="Tough", physique=5, unarmed=4, quickness=4, armor=1)
PARTY = "Fighter Rogue Cleric Wizard", "Goblin Goblin Archer Archer Ogre"
NEW_KERNEL = f"""
import workbench as wb
from workbench.games.matrix import Character, Rules
assert wb.simulate(Rules(), {QUICK!r}, {TOUGH!r}, fights=100_000).compiled
"""
FIRST_ODDS = f"""
import gc, timeit
import pandas, pydantic
def timed(job): return timeit.timeit(job, gc.enable, number=1)
loading = timed("from workbench.games import matrix, supers")
import workbench as wb
from workbench.games import supers
from workbench.games.matrix import Character, Rules
rules, bob, george = supers.Rules(), supers.roster["Bob"], supers.roster["George"]
attacks = [(rules, bob.replace(weapon=each.name, ranged=14, melee=14), george) for each in rules.weapons]
attacks += [(Rules(), {QUICK!r}.replace(weapon=each.name), {TOUGH!r}) for each in Rules().weapons]
wb.odds("d6")
gc.collect()  # or the odds may be charged for sweeping up after the imports
passes = [[timed(lambda: wb.odds(*each)) for each in attacks] for _ in range(2)]
print(loading, *map(max, passes))
"""


def scripted_duel():
    """The baseline: that one duel as a designer would script it, with every rule a constant. Does Quick win?"""
    stun = [0, 0]

    def roll(level, who):
        return level - (stun[who] > 3) - (stun[who] > 6) + sum(random.randint(-1, 1) for _ in range(4))

    for _ in range(50):
        ap = [max(0, roll(5, 0)), max(0, roll(4, 1))]
        attacker = 1 if ap[1] > ap[0] else 0
        while ap[0] >= 2 or ap[1] >= 2:
            target = 1 - attacker
            if ap[attacker] >= 2:
                ap[attacker] -= 2
                against = roll(5 - target, target) if ap[target] else 1
                ap[target] = max(0, ap[target] - 1)
                if roll(5 - attacker, attacker) > against:
                    stun[target] += 5 if attacker else 2
                if stun[target] >= 10:
                    return attacker == 0
            attacker = target
        for who in (0, 1):
            stun[who] = max(0, stun[who] - (4 + who) + (stun[who] > 3) + (stun[who] > 6))
    return False


def timed(job, clock=time.perf_counter):
    began = clock()
    job()
    return clock() - began


def processor_time():
    """Of this process and all that it has started."""
    this = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (this, *this.children()))


def on_both_clocks(job):
    began = processor_time()
    return timed(job), processor_time() - began


def typical(milliseconds):
    return f"{statistics.median(milliseconds):.0f} ms (slowest {max(milliseconds):.0f})"


def rule_editor():
    answers = []

    def first_answer():
        panel = wb.rule_editor(RULES, QUICK, TOUGH)
        while not panel._result.value:
            time.sleep(0.002)
        answers.append(panel)

    print(f"Editor, opening to first rough answer: {1e3 * timed(first_answer):.0f} ms")
    (panel,) = answers
    print(f"Editor, on to the full answer, compile included: {timed(panel._live.wait):.1f} s")

    def drag(value):
        field(panel, "defence_cost").value = str(value)
        panel._live.wait()

    drags = [1e3 * timed(lambda value=value: drag(value)) for value in [0, 1, 2, 1] * 4]
    print(f"Editor, slider to redrawn result: {typical(drags)}")


def simulation():
    def rate(fights, clock=time.process_time, **options):
        """By processor time, which other programs disturb less, unless threads are the point."""
        return fights / timed(lambda: wb.simulate(RULES, QUICK, TOUGH, fights=fights, **options), clock)

    laps = [
        (
            2_000 / timed(lambda: [scripted_duel() for _ in range(2_000)], time.process_time),
            rate(300, engine="interpreted", threads=1),
            rate(300_000, engine="compiled", threads=1),
            rate(600_000, time.perf_counter, engine="compiled", threads=2),
        )
        for _ in range(7)
    ]
    script, plain, one, two = map(max, zip(*laps, strict=True))
    print(f"Fights a second: script {script:,.0f}; interpreted {plain:,.0f}; one thread {one:,.0f}; two {two:,.0f}")
    print(
        f"One thread is {one / script:.0f} times the script and {one / plain:.0f} times interpreted;"
        f" two are {two / one:.2f} times one"
    )


class Uncounted(Table):
    """What compiled code would be without figures."""

    def _close(self, winner):
        return False

    def _length(self):
        return self.round

    def _read_measures(self):
        pass

    def _keeps_effects(self):
        return False  # as neither game has any


def figures():
    starter("d20")
    skirmish = wb.load_game("d20")
    party = [[skirmish.roster[who] for who in side.split()] for side in PARTY]
    for name, rules, sides in [("The duel", RULES, [QUICK, TOUGH]), ("Four against five", skirmish.Rules(), party)]:
        runner = Runner(Lineup(rules, sides), 1, "compiled", 1)
        list(runner.batches(0, 200_000))  # by when it has met every branch and figure
        kernel, packed, ledger = runner._compiled
        with (
            mock.patch.object(calls, "CountingTable", Uncounted),
            mock.patch.object(figure_counting, "on_table", calls.on_table),
        ):
            bare = Kernel(reading := RulebookReader(runner.lineup.book))
        bare.checked[:] = 1
        start = bare.pack(runner.plain.table(0), reading.answers_of(runner.lineup.book))
        jobs = [(bare, start, FigureColumns(start, 1).page), (kernel, packed, ledger.page)]

        def rate(kernel, packed, page):
            began = time.process_time()
            return kernel.play(packed, 1, 0, 50_000, page).clear / (time.process_time() - began)

        without, counted = map(max, zip(*([rate(*job) for job in jobs] for _ in range(9)), strict=True))
        print(
            f"{name}: {without:,.0f} fights a second bare, {counted:,.0f} with figures,"
            f" which cost {1 - counted / without:.0%}"
        )
    for fights in (100_000, 2_000_000):
        tracemalloc.start()
        wb.simulate(RULES, QUICK, TOUGH, fights=fights, measures="Quick.taken Stun")
        print(f"Most memory taken by {fights:,} duels: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
        tracemalloc.stop()


def second_kernel():
    def kernel(cache):
        env = {**os.environ, "WORKBENCH_CACHE": str(Path(cache).absolute())}
        return on_both_clocks(lambda: subprocess.run([sys.executable, "-c", NEW_KERNEL], env=env, check=True))

    laps = [(*kernel(f"cache-{lap}"), *kernel(f"cache-{lap}")) for lap in range(3)]
    cold, cold_work, second, second_work = map(min, zip(*laps, strict=True))
    print(
        f"A new kernel's first 100,000 fights: cold {cold:.1f} s ({cold_work:.1f} s of processor time);"
        f" second {second:.1f} s ({second_work:.1f} s), which is {second / cold:.2f} of cold"
    )


def first_drafts():
    for name in drafting.DRAFTS:
        matchup = drafting.matchup(name)

        def seconds(fights, engine, matchup=matchup):
            began = time.process_time()
            if note := wb.simulate(*matchup, fights=fights, engine=engine, threads=1).note:
                print(note)
            return time.process_time() - began

        seconds(20, "interpreted")  # so that the compile's time includes no import or dice
        compiling = seconds(1, "compiled")
        laps = [(500 / seconds(500, "interpreted"), 50_000 / seconds(50_000, "compiled")) for _ in range(3)]
        plain, fast = map(max, zip(*laps, strict=True))
        print(
            f"{name}.py, fights a second on one core: plain Python {plain:,.0f}; compiled {fast:,.0f}, which is"
            f" {fast / plain:.0f} times as many. Its first compile took {compiling:.1f} s of processor time"
        )


def plain_python_on_all_cores():
    matchup = drafting.matchup("party")

    def rates(fights, threads):
        both = on_both_clocks(lambda: wb.simulate(*matchup, fights=fights, engine="interpreted", threads=threads))
        return [fights / seconds for seconds in both]

    fights = int(3 * rates(500, 1)[0])
    rates(fights, None)  # the workers start
    laps = [(*rates(fights, 1), *rates(fights, None)) for _ in range(3)]
    one, one_work, every, every_work = map(max, zip(*laps, strict=True))
    warning = ". The machine was busy, so trust only those" if one < 0.9 * one_work else ""
    print(
        f"party.py, fights a second as plain Python: one core {one:,.0f}; all {every:,.0f}, which is"
        f" {every / one:.2f} times one. For each second of processor time: {one_work:,.0f} and"
        f" {every_work:,.0f}{warning}"
    )


def exact_odds():
    laps = [subprocess.check_output([sys.executable, "-c", FIRST_ODDS]).split() for _ in range(7)]
    loading, first, again = (1e3 * statistics.median(map(float, each)) for each in zip(*laps, strict=True))
    print(
        f"Odds, slowest stock weapon: {again:.0f} ms; {first:.0f} ms if each game's first use counts;"
        f" loading both games takes {loading:.0f} ms"
    )


def stepper():
    tank = matrix.roster["Brawler"].replace(armor=9)
    for count, steps in ((9, (20, 2_000)), (90, (200,))):
        panel = wb.stepper(
            RULES.replace(max_rounds=1_000), [tank] * (count // 2), [tank] * (count - count // 2), seed=1
        )
        for step in steps:
            while panel.fight.steps < step:
                panel.fight.auto()
            clicks = [1e3 * timed(button(panel, "One step").click) for _ in range(60)]
            print(f"Stepper, {count} fighters, from step {step:,}: {typical(clicks)}")


def stepper_in_browser():
    wait_for_change = """async () => {
        const panel = document.querySelector('.wb-stepper'), before = panel.querySelector('.wb-answers button');
        const began = performance.now();
        [...panel.querySelectorAll('button')].find(each => each.textContent === 'One step').click();
        while ([before, null].includes(panel.querySelector('.wb-answers button')))
            await new Promise(requestAnimationFrame);
        return performance.now() - began;
    }"""
    (home := Path("browser").absolute()).mkdir()
    for step in (20, 2_000):
        browser.write_notebook(
            home / f"{step}.ipynb",
            "import workbench as wb\nfrom workbench.games import matrix\n"
            "tank = matrix.roster['Brawler'].replace(armor=9)\n"
            "fight = wb.Fight(matrix.Rules(), [tank] * 4, [tank] * 5, seed=1, log='playtest-logs')\n"
            f"while fight.steps < {step}: fight.auto()\nwb.stepper(fight)",
        )
    with browser.chromium() as chromium, browser.served(home, "lab") as url:
        page = browser.new_page(chromium)
        for step in (20, 2_000):
            browser.open_notebook(page, url, f"{step}.ipynb")
            browser.run_all(page)
            page.locator(".wb-answers button").first.wait_for()
            clicks = [time.sleep(0.6) or page.evaluate(wait_for_change) for _ in range(25)]
            print(f"Stepper in Chromium, 9 fighters, from step {step:,}: {typical(clicks)}")


def logs():
    fights = [wb.Fight(RULES, *[matrix.roster["Brawler"]] * 2, seed=seed).finish()._journal.log for seed in range(100)]
    seconds = []
    for count in (1_000, 10_000):
        (folder := Path(f"logs-{count}")).mkdir()
        for at in range(count):
            log = fights[at % len(fights)]
            (folder / f"{at}.csv").write_bytes(
                log.content().replace(log.fight.encode(), f"{log.fight[:17]}{at:08}".encode())
            )
        seconds.append(timed(lambda folder=folder: wb.read_logs(folder)))
    rows = statistics.mean(len(log.records) for log in fights)
    print(
        f"Reading logs of {rows:.0f} rows: 1,000 in {seconds[0]:.1f} s;"
        f" 10,000 take {seconds[1] / seconds[0]:.1f} times as long"
    )


if __name__ == "__main__":
    import pytest

    parts = rule_editor, simulation, figures, second_kernel, first_drafts, unheld_rows, plain_python_on_all_cores
    parts += exact_odds, stepper, stepper_in_browser, logs
    parts = {part.__name__: part for part in (*parts, kit, guests, learning, balance)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    asked = parser.parse_args()
    if set(asked.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    wb.rule_editor, wb.read_logs  # noqa: B018 (imported now, so that no figure includes an import)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WORKBENCH_CACHE"] = str(Path(scratch, "cache"))  # so that the first compile is a real one
        os.chdir(scratch)
        for name in asked.parts or parts:
            try:
                parts[name]()
            except pytest.skip.Exception as skipped:
                print(f"{name} was skipped: {skipped}")
