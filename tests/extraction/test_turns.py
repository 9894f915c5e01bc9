import unicodedata

import pytest

from spkgdiag.extraction.turns import split_turns


def spoken(text):
    return [(turn.speaker, text[turn.start : turn.end].strip()) for turn in split_turns(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Doctor: a?\nPatient: b",
        "D: a?\r\nP: b",
        "NURSE : a?\n  mother: b",
        "Dr. Okafor: a?\nPt: b",
        "**Doctor:** a?\n- **Patient**: b",
        "[00:01:02] Doctor: a?\n[00:01:09] Patient: b",
        "2024-03-01 10:15 Doctor: a?\nPatient (10:16): b",
        "Doctor: a? Patient: b",
        "D: a? P: b",
        "医生：a?家长：b",
        "BS: a?\nBN: b",
        unicodedata.normalize("NFD", "Bác sĩ: a?\nBỆNH NHÂN: b"),
    ],
)
def test_speakers(text):
    assert spoken(text) == [("doctor", "a?"), ("patient", "b")]


@pytest.mark.parametrize("text", ["Low vitamin D: 12", "Family history, mother: gout", "BP: 120"])
def test_other_colons_name_no_speaker(text):
    assert spoken(text) == [("patient", text)]


def test_turns_tile_the_text():
    text = "A cough.\n[10:00] Doctor: Since when?\nPatient: Monday."
    assert [text[turn.opening : turn.end] for turn in split_turns(text)] == text.splitlines(True)
