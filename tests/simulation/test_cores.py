"""Plain Python on several cores gives what one core gives, or stays on one and says why."""

import runpy
import subprocess
import sys
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import workbench as wb
from tests.scripting import ANN, BEN
from tests.simulation.test_compiler import SMALL_GAME
from workbench.analysis.simulated.tallies import play_out
from workbench.core.lineup import Lineup
from workbench.games import matrix, supers
from workbench.simulation import runner
from workbench.simulation.cores import dispatcher, worker_job, worker_pool
from workbench.simulation.plain import PlainFights
from workbench.widgets.editor.live_comparison import LiveComparison

pytestmark = pytest.mark.filterwarnings("ignore::workbench.analysis.display.progress.PlainPython")

ORDINARY_PYTHON = """
import dataclasses, enum, functools, typing
import helpers
class Mood(enum.Enum):
    CALM = 1, "calm"
    WILD = 3, "wild"
    def __init__(self, extra, word): self.extra = extra
    def harm(self): return self.extra + BONUS
class Size(enum.IntEnum):
    SMALL = 1
class Pair(typing.NamedTuple):
    low: int
    high: int = 2
@dataclasses.dataclass(frozen=True)
class Gear:
    weight: int
    def worth(self): return WORTH[self]
@dataclasses.dataclass(slots=True)
class Purse:
    coins: list = dataclasses.field(default_factory=list)
class Lore:
    @functools.cached_property
    def depth(self): return BONUS
    @property
    def width(self): return 2
    @classmethod
    def made(cls): return cls()
@functools.cache
def stairs(n): return n and 1 + stairs(n - 1)
def adder(n): return lambda x: x + n
BONUS, WORTH, PLUS, KNOWN = 1, {Gear(1): 2}, adder(1), {}
def remembered(n):
    if n not in KNOWN:
        KNOWN[n] = n % 2
    return KNOWN[n]
def mixed(roll):
    lore = Lore.made()
    parts = Mood.WILD.harm(), Size.SMALL, Pair(1).high, Gear(1).worth(), len(Purse().coins), lore.depth, lore.width
    return (sum(parts) + stairs(roll) + PLUS(roll) + helpers.twice(roll) + remembered(roll)) % 5
"""
# A cell or a script, in which every job counts as long.
HOUSE_RULES = """
import os, time, psutil, workbench as wb
from workbench.games import matrix
from workbench.simulation import runner
import workbench.simulation.cores.worker_pool as pools
runner.WORTH_COMPILING = runner.WORTH_SHARING = 0
pools.loky.cpu_count = lambda: 2
pools.Pool.is_ready = True
EXTRA = [2]
def damage(rules, attacker, weapon):
    return weapon.damage + attacker.physique + EXTRA[0]
class Patient(matrix.Steady):
    def effect(self, rules, me):
        return "Recover" if me.stun else super().effect(rules, me)
rules, brawler = matrix.Rules().with_rule(damage).with_tactic(Patient), matrix.roster["Brawler"]
patient = brawler.replace(tactic="patient")
def play(fights=400, **options):
    result = wb.simulate(rules, brawler, patient, fights=fights, engine="interpreted", **options)
    assert not result.note, result.note
    return result.lengths
def workers():
    return [each.pid for each in psutil.Process().children() if "popen_loky" in " ".join(each.cmdline())]
assert play(threads=1) is not None and not workers()
assert play().equals(play(threads=1)) and len(workers()) == 2
"""


@pytest.fixture
def here(monkeypatch):
    """Every job counts as long, on two cores. This gives the numbers of the fights that this process plays."""
    for name in ("WORTH_COMPILING", "WORTH_SHARING", "SLICE"):
        monkeypatch.setattr(runner, name, 0)
    monkeypatch.setattr(worker_pool.loky, "cpu_count", lambda: 2)
    monkeypatch.setattr(worker_pool.Pool, "is_ready", True)
    numbers, play = [], PlainFights.play
    monkeypatch.setattr(PlainFights, "play", lambda self, number: numbers.append(number) or play(self, number))
    return numbers


@pytest.fixture
def small(home):
    def load(body, more=""):
        (home / "games").mkdir(exist_ok=True)
        (home / "games" / "small.py").write_text(SMALL_GAME.replace("BODY", body) + more, encoding="utf-8")
        return wb.load_game("small")

    return load


def duel(game):
    return Lineup(game.Rules(), [game.Character(might=1), game.Character(might=2)])


def played(lineup, threads=None, fights=300):
    playing = runner.Runner(lineup, 7, "interpreted", threads)
    whole = runner.as_one(list(playing.batches(0, fights)))
    return list(zip(whole.outcomes, whole.rounds, strict=True)), playing.note


def is_shared(lineup, here):
    here.clear()
    shared, by_this_process = played(lineup), list(here)
    assert shared == played(lineup, threads=1)
    return by_this_process == [0]


@pytest.mark.slow
def test_shipped_games_play_alike(here):
    assert is_shared(Lineup(matrix.Rules(defence_cost=2), [[ANN, ANN], BEN]), here)
    assert is_shared(Lineup(supers.Rules(), list(supers.roster.values())[:2]), here)


@pytest.mark.slow
def test_a_workspace_game_is_sent_as_it_was_loaded(here, small, home, monkeypatch):
    (home / "helpers.py").write_text("FACTOR = 2\ndef twice(n): return FACTOR * n\n", encoding="utf-8")
    monkeypatch.syspath_prepend(home)
    game = small("return mixed(roll)", ORDINARY_PYTHON)
    game.BONUS, sys.modules.pop("helpers").FACTOR = 2, 3
    (home / "helpers.py").unlink()
    before = played(duel(game), threads=1)
    edited = small("return 1")
    assert is_shared(duel(game), here) and played(duel(game)) == before
    assert is_shared(duel(edited), here) and played(duel(edited)) != before


def test_rules_and_sheets_with_methods_are_sent(here, home):
    text = SMALL_GAME.replace("BODY", "return roll + rules.extra()").replace('name="small"', 'name="methods"')
    text = text.replace("class Character", "    def extra(self): return self.bonus + D6.low\nclass Character")
    (home / "methods.py").write_text(text, encoding="utf-8")
    names = runpy.run_path("methods.py")
    assert is_shared(Lineup(names["Rules"](bonus=2), [names["Character"]()] * 2), here)


def test_a_global_changed_after_the_lineup_was_made_does_not_reach_it(here, small):
    game = small("return roll + SEEN[0]")
    lineup, expected = duel(game), played(duel(game), threads=1)[0]
    game.SEEN[0] = 5
    fights, note = played(lineup)
    assert fights == expected and "changed since the job began" in note
    assert is_shared(duel(game), here) and played(duel(game))[0] != expected


@pytest.mark.parametrize(
    ("fault", "words"), [("roll // 0", "ZeroDivisionError"), ("SEEN.append(1) or len(SEEN)", "changes SEEN")]
)
def test_a_rare_mistake_gives_the_error_that_one_core_gives(here, small, fault, words):
    game = small(f"if table.roll(me, 'luck', core.Dice('d300')) == 1:\n        return {fault}\n    return roll")
    errors = []
    for threads in (None, 1):
        with pytest.raises(wb.RuleError, match=words) as caught:
            played(duel(game), threads)
        errors.append(str(caught.value))
    assert errors[0] == errors[1] and "of small.py" in errors[0] and max(here) > 1


@pytest.mark.parametrize(
    ("body", "more", "why"),
    [
        ("return roll + (os.getpid() == PID)", "import os\nPID = os.getpid()", "gave another fight"),
        ("table.tell('x', me, '', x=LOCK)\n    return roll", "import threading\nLOCK = threading.Lock()", "cannot see"),
        ("return roll + C.n", "import threading\nclass C:\n    n, lock = 0, threading.Lock()", "be sent"),
        ("return roll + globals().get('MORE', 0)", "MORE = 1", "uses globals"),
        ("print(end='')\n    return roll", "", "uses print"),
    ],
)
def test_it_stays_on_one_core_and_says_why(here, small, body, more, why):
    lineup = duel(small(body, more))
    fights, note = played(lineup)
    assert here == list(range(300)) and fights == played(lineup, threads=1)[0]
    assert note.startswith("These rules run on one core, because") and why in note


def test_a_designers_own_record_misses_no_fight(here, small):
    game = small("if table.round == 1 and me.seat == 0:\n        SEEN.append(roll)\n    return roll")
    assert "uses SEEN" in played(duel(game))[1] and len(game.SEEN) == 1 + 300


def test_rules_that_arrive_changed_are_not_played(small):
    sent = worker_job.packed(PlainFights(duel(small("return roll")), 1), {})
    assert len(worker_job.play(sent, 0, 3).outcomes) == 3
    assert "not the same rules" in worker_job.play(sent._replace(version="v0"), 0, 3)


def test_a_short_job_stays_here(here, small, monkeypatch):
    monkeypatch.setattr(runner, "WORTH_SHARING", 1e6)
    assert not is_shared(duel(small("return roll")), here)


def test_comparisons_and_the_editor_share_rules_that_do_not_compile(here, small):
    game = small("return counted(roll) + rules.bonus", "def counted(n): return int(complex(n).real)")
    both, sides, shown = (game.Rules(), game.Rules(bonus=1)), [game.Character()] * 2, []
    expected = [play_out(runner.Runner(Lineup(each, sides), 1, threads=1), 400).share(0) for each in both]
    here.clear()
    result = wb.compare(*both, *sides, fights=400, seed=1)
    live = LiveComparison(400, lambda answer, is_final: shown.append(answer))
    live.ask(tuple(Lineup(each, sides) for each in both))
    live.wait()
    assert len(here) < 100 and "plain Python" in result.note and "one core" not in result.note
    assert shown[-1].table.equals(result.table) and set(expected) <= set(result.table.to_numpy().ravel())


def test_a_lost_worker_loses_no_fight(here, small, monkeypatch):
    monkeypatch.setattr(dispatcher, "SHARE", 0)
    lineup = duel(small("return roll"))
    playing = runner.Runner(lineup, 7, "interpreted")
    batches = playing.batches(0, 300)
    got = [next(batches), next(batches)]
    psutil.Process(next(iter(worker_pool._local[2]._executor._processes))).kill()
    whole = runner.as_one([*got, *batches])
    assert len(here) < 5 and (list(zip(whole.outcomes, whole.rounds, strict=True)), playing.note) == played(lineup, 1)


def test_where_no_process_can_be_started_it_says_so(here, small, monkeypatch):
    def refuse(*given, **named):
        raise OSError("no processes here")

    monkeypatch.setattr(worker_pool, "_local", {})
    monkeypatch.setattr(worker_pool.loky, "ProcessPoolExecutor", refuse)
    assert "no processes here" in played(duel(small("return roll")))[1] and here == list(range(300))


def test_an_interrupt_stops_workers_in_the_middle_of_a_fight(here, small, monkeypatch):
    lineup, workers = duel(small("return roll")), []

    def interrupted(*given):
        workers.extend(worker_pool._local[2]._executor._processes)
        raise KeyboardInterrupt

    monkeypatch.setattr(dispatcher, "wait", interrupted)
    monkeypatch.setattr(dispatcher, "SHARE", 1e6)
    with pytest.raises(KeyboardInterrupt):
        played(lineup, fights=10**9)
    assert len(workers) == 2 and have_ended(workers)


@pytest.mark.slow
def test_a_script_needs_no_guard(home):
    (home / "script.py").write_text(HOUSE_RULES + "print('once')", encoding="utf-8")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, encoding="utf-8", timeout=120)
    assert (done.stdout, done.stderr) == ("once\n", "")


def have_ended(pids):
    def is_alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(600):
        if not any(map(is_alive, pids)):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.slow
def test_in_a_notebook_the_call_after_an_interrupt_works_and_no_worker_outlives_the_kernel():
    manager, client = start_new_kernel()

    def run(cell, on_output=lambda message: None):
        reply = client.execute_interactive(cell, user_expressions={"w": "workers()"}, output_hook=on_output, timeout=90)
        return reply["content"]

    def workers_after(cell):
        reply = run(cell)
        assert reply["status"] == "ok", reply
        return eval(reply["user_expressions"]["w"]["data"]["text/plain"])

    try:
        workers = workers_after(HOUSE_RULES)
        bars = []

        def at_the_bar(message):
            if message["msg_type"] == "display_data" and not bars:
                bars.append(manager.interrupt_kernel())

        assert run("play(10**8)", at_the_bar)["ename"] == "KeyboardInterrupt"
        workers = workers_after("assert play().equals(play(threads=1))") + workers
        kernel = psutil.Process(manager.provisioner.pid)
        helpers = [each.pid for each in kernel.children(recursive=True)]
        kernel.kill()
        assert have_ended(workers + helpers)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.slow
def test_on_a_dask_cluster(here, small):
    distributed = pytest.importorskip("distributed")
    import joblib

    lineup = duel(small("return roll + SEEN[0]"))
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert is_shared(lineup, here)
        cache = f"__import__('sys').modules['{worker_job.__name__}'].{worker_job.unpacked.__name__}"
        opened = client.run(eval, f"{cache}.cache_info().currsize")
        assert all(opened.values())
