import json

import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records.new_files import read_unlabelled
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset

SAID = [("Ann", "Any fever?"), ("Bo", "I haven't had any"), ("Bo", "fever & rash.")]
TURNS = "Ann: Any fever?\nBo: I haven't had any fever & rash."
FILES = {
    "a.vtt": "WEBVTT\n\nNOTE a remark\n\n"
    + "".join(
        f"00:0{n}.000 --> 00:0{n}.900\n<v {who}>{words.replace('&', '&amp;')}</v>\n\n"
        for n, (who, words) in enumerate(SAID)
    ),
    "b.srt": "".join(
        f"{n + 1} \r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{who}: {words}\r\n\r\n"
        for n, (who, words) in enumerate(SAID)
    ),
    "c.json": json.dumps(
        {"text": "all of it", "segments": [{"speaker": who, "text": f" {w}"} for who, w in SAID]}
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_a_turn_a_line(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert read_unlabelled(tmp_path / name).records["text"].to_list() == [TURNS]


def test_a_folder_s_segments_are_not_taken_for_its_labels(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content.replace("rash", name).encode())
    (tmp_path / "d.txt").write_text("A cough.")
    (tmp_path / "d.vtt").write_text(FILES["a.vtt"])
    labels = [{"file": name, "label": label} for name, label in zip("abcd", "xxyy", strict=True)]
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    assert read_dataset(DatasetSettings(tmp_path)).records["text"].str.len_chars().min() == 8


def test_a_cue_that_would_be_lost_is_refused(tmp_path):
    broken = FILES["b.srt"].replace("2 \r\n", "")
    (tmp_path / "b.srt").write_bytes(broken.encode())
    with pytest.raises(InputError, match=r"b\.srt: a subtitle is not"):
        read_unlabelled(tmp_path / "b.srt")
    (tmp_path / "cells.jsonl").write_text(json.dumps({"text": broken}))
    with pytest.raises(InputError, match="row 1: a subtitle is not"):
        read_unlabelled(tmp_path / "cells.jsonl")
