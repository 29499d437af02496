import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """One scratch cache of machine code for the whole run, which its workers and kernels inherit."""
    if not hasattr(config, "workerinput"):
        scratch = tempfile.TemporaryDirectory(prefix="workbench-cache-")
        config.add_cleanup(scratch.cleanup)
        os.environ["WORKBENCH_CACHE"] = scratch.name
        os.environ["PYTHONIOENCODING"] = "utf-8"  # as tests read it from the programs that they start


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
