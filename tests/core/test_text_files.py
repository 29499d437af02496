"""Bytes become the text that was written, or the reader says that they may not have."""

import codecs
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.scripting import brawl
from workbench.core.errors import BadInput, NoEffect
from workbench.core.files import text as files
from workbench.core.files.encodings import as_saved, decode, repaired

WESTERN = ["axe", "1d6", "", "Zoë", "épée", "Íñigo", "“big”", "1½", "–1", "Größe", "×2", "€3", "…", "Ærø", "É", "†"]
OTHER = ["侍の名前", "Ёж", "🎲", "✓", "☐", "−2", "Łódź", "שלום", "Ωμέγα", "한국어", "★★★", "charset=latin-1"]


def tables(words):
    rows = st.lists(st.lists(st.sampled_from(words), min_size=1, max_size=3).map(",".join), max_size=5)
    return rows.map(lambda lines: "\n".join(["name,dice", *lines]))


def garbled(text, codec):
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in text.encode("utf-8-sig"))


@settings(max_examples=200)
@given(tables(WESTERN + OTHER), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]))
def test_small_tables_in_unicode(table, encoding):
    assert decode(table.encode(encoding)) == table


@settings(max_examples=200)
@given(tables(WESTERN))
def test_small_tables_in_windows_1252(table):
    assert decode(table.encode("cp1252")) == table


@settings(max_examples=200)
@given(tables(WESTERN + OTHER), st.sampled_from(["latin-1", "cp1252", "cp1250"]))
def test_what_a_western_spreadsheet_garbled_is_repaired(table, codec):
    assert repaired(garbled(table, codec)) == (table, True)


@settings(max_examples=200)
@given(tables(WESTERN + OTHER), st.sampled_from(["cp1251", "mac_roman"]))
def test_any_other_garbling_is_repaired_or_owned_up_to(table, codec):
    text, is_whole = repaired(garbled(table, codec))
    assert text.startswith("name,dice") and (text == table or not is_whole)


def test_a_table_that_cannot_be_repaired_warns():
    with pytest.warns(NoEffect, match="gear.csv was once opened in the wrong encoding"):
        assert "Zoë" in decode((garbled("name\nZoë\n", "cp1252") + "épée").encode(), "gear.csv")


def test_text_that_only_looks_garbled_is_left_alone():
    assert decode(codecs.BOM_UTF8 + "note\nit showed Ã« and ï»¿".encode()) == "note\nit showed Ã« and ï»¿"


def test_an_empty_file_is_empty_text_and_noise_is_refused():
    assert as_saved(b"") == as_saved(codecs.BOM_UTF8) == ""
    with pytest.raises(BadInput, match="not text in UTF-8"):
        as_saved(b"name\n\x81\x8d")


def test_a_log_that_is_torn_in_the_middle_of_a_letter(home):
    fight = brawl(2, log=home / "log.csv")
    fight.note("fun", "Zoë")
    fight.note("slow", "侍")
    whole = fight.path.read_bytes()
    fight.path.write_bytes(whole[: whole.index("侍".encode()) + 2])
    logs = wb.read_logs(fight.path)
    assert logs.events.query("kind == 'note'").text.tolist() == ["Zoë"]
    assert logs.problems.cause.tolist() == ["The row was left out: it is torn, or not part of the log."]


@pytest.mark.parametrize(("held_for", "saved"), [(3, b"new"), (1_000, b"old")])
def test_a_save_waits_a_moment_for_a_file_that_is_held(home, monkeypatch, held_for, saved):
    (file := home / "a.toml").write_bytes(b"old")
    waits, replace = [], Path.replace

    def held(draft, path):
        if len(waits) < held_for:
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", waits.append)
    try:
        files.write_whole(file, b"new")
    except PermissionError:
        assert sum(waits) == pytest.approx(1)
    assert [each.read_bytes() for each in home.iterdir()] == [saved]
