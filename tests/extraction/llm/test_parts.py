import re

from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.extraction.llm.parts import split_text


def test_a_question_stays_with_its_answer():
    exchanges = [f"Doctor: Question {n}?\nPatient: Yes.\nPatient: Answer {n}." for n in range(5)]
    parts = split_text("\n".join(exchanges), 140)
    assert parts == ["\n".join(exchanges[start : start + 2]) for start in (0, 2, 4)]


def test_an_overlong_turn_is_cut_at_sentences_and_keeps_its_speaker():
    first, *rest = split_text("医生：咳嗽吗？\n患者：" + "咳嗽了三天。" * 80, 200)
    assert first.startswith("医生：咳嗽吗？\n患者：咳嗽")
    lines = "\n".join(rest).splitlines()
    assert all(re.fullmatch("患者：(咳嗽了三天。)+", line) for line in lines)
    assert "".join([first, *rest]).count("咳嗽了三天。") == 80


WORDS = st.tuples(st.sampled_from(["x", "yz ", "w. ", "\n"]), st.integers(0, 300))


@given(st.lists(st.tuples(st.sampled_from(["Doctor: ", "Patient: ", ""]), WORDS), max_size=8))
def test_parts_fit_and_lose_nothing(turns):
    text = "\n".join(name + word * times for name, (word, times) in turns)
    parts = split_text(text, 200)
    assert all(0 < len(part) <= 200 for part in parts)
    assert re.findall("[w-z.]", "".join(parts)) == re.findall("[w-z.]", text)
