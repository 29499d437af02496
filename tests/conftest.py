import gc
import os
import tempfile
import threading
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

HAS_COMPILER = find_spec("llvmlite") is not None
if not HAS_COMPILER:
    collect_ignore_glob = [
        f"simulation/test_{name}.py" for name in ("compiler", "compiled_*", "differential", "disk_cache")
    ]


def pytest_configure(config):
    """One scratch cache of machine code for the whole run, which its workers and kernels inherit."""
    if not hasattr(config, "workerinput"):
        scratch = tempfile.TemporaryDirectory(prefix="workbench-cache-")
        config.add_cleanup(scratch.cleanup)
        os.environ["WORKBENCH_CACHE"] = scratch.name
        os.environ["XDG_STATE_HOME"] = f"{scratch.name}/state"  # where an invitation's secrets are kept
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts would compile the source
        os.environ["PYTHONIOENCODING"] = "utf-8"  # as tests read it from the programs that they start


@pytest.hookimpl(tryfirst=True)  # before -m chooses by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
        if not HAS_COMPILER and item.path.name in ("start.ipynb", "matrix.ipynb", "supers.ipynb"):
            item.add_marker(pytest.mark.skip(reason="too slow without llvmlite"))


def pytest_collection_finish():
    """The tests and all that they import stay to the end, so the garbage collector need not keep looking at them."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=not HAS_COMPILER)
def skip_instead_of_compiling(monkeypatch):
    """A test that gets as far as compiling is about the compiler, or is too long for plain Python."""
    from workbench.simulation.compiling import Build

    def start(build, as_usual=Build.start):
        if threading.current_thread() is threading.main_thread():
            pytest.skip("llvmlite is not installed")
        as_usual(build)

    monkeypatch.setattr(Build, "start", start)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test runs in an empty workspace of its own, far from anyone's real logs."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="module")
def chromium():
    from tests import browser

    with browser.chromium() as opened:
        yield opened
