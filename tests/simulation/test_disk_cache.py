"""Machine code is kept between kernels, and never used when it is damaged or was made from anything else."""

import os
import subprocess
import sys

import pytest

from tests.simulation.test_compiler import SMALL_GAME
from workbench.simulation.compiler import disk_cache, jit

KERNEL = """
import sys, workbench as wb
from workbench.core.lineup import Lineup
from workbench.simulation.compiler import jit
from workbench.simulation.runner import Runner

if sys.argv[1] == "after another":
    jit.machine_code("define i64 @workbench_play() { ret i64 1 }", "workbench_play", 0)
    jit._compile = None
game = wb.load_game("small")
lineup = Lineup(game.Rules(), [game.Character(might=1), game.Character(might=2)])
runners = [Runner(lineup, 1, engine, 1) for engine in ("compiled", "interpreted")]
fast, plain = ([n for batch in each.batches(0, 1500) for n in batch.rounds] for each in runners)
assert runners[0].is_compiled and fast == plain
print(runners[0].build.fights_checked, runners[0].build.kernel.checked.sum())
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def giving(number):
    return jit.machine_code(f"define i64 @answer() {{ ret i64 {number} }}", "answer", 0)()


@pytest.mark.slow
def test_a_new_kernel_compiles_nothing_and_still_checks_each_branch(cache, home):
    rare = "if roll == 6 and table.roll(me, 'luck', D200) == 1:\n        return 12\n    return roll"
    text = SMALL_GAME.replace("BODY", rare) + "\nD200 = core.Dice('d200')\n"
    (home / "games").mkdir()
    (home / "games" / "small.py").write_text(text, encoding="utf-8")
    script = KERNEL.replace("game = ", "sys.modules[Runner.__module__].FIRST_CHECK = 1, 0\ngame = ")
    first, second = (
        subprocess.check_output([sys.executable, "-c", script, when], env={**os.environ, "PYTHONHASHSEED": seed})
        for when, seed in (("first", "1"), ("after another", "2"))
    )
    # Only the branches are compared: two batches under way at once may each have a fight checked for the same one.
    assert first.split()[1] == second.split()[1] and int(second.split()[0]) > 1
    assert [file.name for file in home.rglob("*") if file.is_file()] == ["small.py"]


def test_the_text_the_settings_and_the_versions_are_all_in_the_key(cache, monkeypatch):
    assert [giving(101), giving(102), giving(101)] == [101, 102, 101]
    other_processor = jit._host()[0], "generic", ""
    changes = [(jit, "OPTIMISATION", 2), (jit, "_host", lambda: other_processor), (jit.llvmlite, "__version__", "0")]
    for count, change in enumerate([*changes, (jit.binding, "llvm_version_info", (0,))], 3):
        monkeypatch.setattr(*change)
        assert giving(101) == 101 and len(list(cache.iterdir())) == count


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:-1], lambda kept: kept[:-1] + b"?"])
def test_a_damaged_file_is_ignored_and_replaced(cache, damage):
    disk_cache.write("a", b"machine code")
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert disk_cache.read("a") is None
    disk_cache.write("a", b"machine code")
    assert disk_cache.read("a") == b"machine code"


def test_a_file_is_no_good_under_another_name_or_if_others_could_have_written_it(cache):
    disk_cache.write("a", b"machine code")
    (file,) = cache.iterdir()
    file.with_stem("b").write_bytes(file.read_bytes())
    file.with_stem("b").chmod(0o600)
    assert disk_cache.read("b") is None
    file.chmod(0o666)
    assert disk_cache.read("a") is None or os.name == "nt"


def test_the_least_recently_used_go_first_and_other_files_never(cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 3_500)
    for age, key in enumerate("abc"):
        disk_cache.write(key, bytes(1_000))
        os.utime(next(cache.glob(f"{key}.*")), (age, age))
    (cache / "mine.txt").write_bytes(bytes(9_000))
    assert disk_cache.read("a")
    disk_cache.write("d", bytes(1_000))
    assert sorted(file.stem for file in cache.iterdir()) == ["a", "c", "d", "mine"]


def test_a_folder_that_cannot_be_made_is_no_error(cache):
    cache.write_bytes(b"a file is in the way")
    assert giving(103) == 103


@pytest.mark.parametrize(("setting", "kept"), [("", 1), ("relative", 1), ("off", 0)])
def test_it_is_never_in_the_workspace(setting, kept, cache, home, monkeypatch):
    monkeypatch.setattr(disk_cache.platformdirs, "user_cache_path", lambda *given, **named: cache)
    monkeypatch.setenv("WORKBENCH_CACHE", setting)
    disk_cache.write("a", b"machine code")
    assert len(list(cache.rglob("a.*"))) == kept and not list(home.iterdir())
