import shutil
import subprocess

import pytest

from workbench.core.files.drafts import DRAFTS, Draft


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_draft_is_found_again_by_its_key_alone():
    assert Draft("debrief", "a/b").write({"player": "Zoë", "fun": 4})
    assert Draft("debrief", "a/b").read() == {"player": "Zoë", "fun": 4}
    assert Draft("debrief", "a-b").read() == {}
    Draft("debrief", "a/b").discard()
    assert not Draft("debrief", "a/b").path.exists()


@pytest.mark.parametrize("content", [b"{", b"[]", b"\xff", b'{"format": 2, "values": {"a": 1}}', b'{"format": 1}'])
def test_a_file_that_is_no_draft_reads_as_empty(content):
    draft = Draft("character")
    draft.write({"a": 1})
    draft.path.write_bytes(content)
    assert draft.read() == {}


def test_a_refused_write_is_reported(tmp_path):
    (tmp_path / DRAFTS).write_text("in the way", encoding="utf-8")
    assert not Draft("character").write({"a": 1})


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_drafts():
    subprocess.run(["git", "init", "-q"], check=True)
    Draft("character").write({"a": 1})
    assert not subprocess.run(["git", "status", "--porcelain"], capture_output=True, check=True).stdout
