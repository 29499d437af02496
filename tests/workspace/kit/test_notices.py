"""The licence texts that a kit carries."""

import io
import json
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


def test_each_text_is_carried_whole_and_a_missing_one_is_admitted():
    runtime = {"dice-1-py3-none-any.whl": wheel(LICENSE='© Zoë <"as is">'), "bare-2-py3-none-any.whl": wheel()}
    used = [*(licence for _, licence in notices.CONTENTS["linked"].values()), *notices.CONTENTS["for_rust"]]
    runtime[notices.STANDARD_TEXTS] = json.dumps({each: {"licenseText": f"The text of {each}"} for each in used})
    head, _, texts = notices.notices(runtime).decode("utf-8-sig").partition("=====")
    assert "bare 2. It is not in its wheel." in head and "hiwire" in head
    assert "dice 1 (text from its wheel)" in texts and '© Zoë <"as is">' in texts
    for words in (
        "The text of Python-2.0.1",
        "The text of MPL-2.0",
        "Copyright 2005-2020 Rich Felker",
        "Jeremy Ashkenas",
    ):
        assert words in texts
