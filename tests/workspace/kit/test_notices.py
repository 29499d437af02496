"""The licence texts that a kit carries."""

import io
import zipfile

from workbench.workspace.kit import notices
from workbench.workspace.kit.runtime import PINS


def wheel(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(f"any-1.dist-info/{name}", text)
    return packed.getvalue()


def test_the_list_of_linked_software_is_for_the_pinned_runtime():
    assert notices.CONTENTS["checked"] == list(PINS["npm"])
    assert {each["file"] for each in notices.CONTENTS["copies"].values()} == {
        file.name for file in notices.COPIES.glob("*.txt")
    }


def test_each_text_is_carried_whole_and_a_missing_one_is_admitted():
    runtime = {"dice-1-py3-none-any.whl": wheel(LICENSE='© Zoë <"as is">'), "bare-2-py3-none-any.whl": wheel()}
    head, _, texts = notices.notices(runtime).decode("utf-8-sig").partition("=====")
    assert "bare 2. It is not in its wheel." in head and "hiwire" in head
    assert "dice 1 (text from its wheel)" in texts and '© Zoë <"as is">' in texts
    for words in ("PYTHON SOFTWARE FOUNDATION LICENSE", "Mozilla Public License Version 2.0", "Jeremy Ashkenas"):
        assert words in texts
