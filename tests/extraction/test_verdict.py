import csv
import json
import re
import unicodedata
from functools import cache

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.benchmarks.base import read_benchmark
from tests.cohorts import MIRROR, needs_mirror

CODES = ("J18", "1", "A", "NA")
NAMES = ("Pneumonia", "Flu", "Asthma", "Common_Cold", "小儿腹泻", "肺炎", "Viêm phổi", "AIDS")
COMPLAINTS = MIRROR.parent / "samples/Symptom2Disease.csv"
DIALOGUES = MIRROR.parent / "samples/mz10_dialogues.jsonl"


class Filter(VerdictFilter):
    def clean(self, text):
        return self.without_names(self.cut(text))


@cache
def knowing(*names):
    return Filter(names)


@pytest.mark.parametrize("names", [CODES, NAMES], ids=["codes", "names"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "turn",
    [
        "Doctor: This looks like pneumonia. Take amoxicillin.",
        "Doctor: Thanks for waiting. THIS LOOKS LIKE  KAWASAKI.",
        "Doctor: I think it’s Lyme, okay?",
        "Doctor: You have Bell's palsy.",
        "Doctor: It's pneumonia, do you have any questions?",
        "Doctor: this looks like pneumonia do you have any allergies",
        "Doctor: Costochondritis.",
        "Doctor: Based on your symptoms you have Wilson's.",
        "Doctor: Given what you said this is lupus.",
        "Doctor: Take Zyrtec twice a day.",
        "医生：这是川崎病",
        "Bác sĩ: Đây là bệnh Kawasaki.",
        "Doctor: Two tablets at night.",
        "Doctor: I'll prescribe something for it.",
        "Doctor: Does it hurt? Right. That would be gout.",
        "D: Asthma, I'm afraid.",
        "医生：考虑是川崎病，吃过药吗？",
        "医生：孩子可能得了小儿腹泻。",
        "医生：先吃三天头孢",
        "Bác sĩ: Anh bị viêm phổi.",
        "Bác sĩ: Có thể cháu bị Kawasaki.",
        "Bác sĩ: Tôi sẽ kê thuốc cho chị nhé?",
    ],
)
def test_only_symptoms_are_kept_from_the_verdict_s_turn_on(names, form, turn):
    history = unicodedata.normalize(form, "Patient: Tôi bị ho.\nDoctor: Any fever?\nPatient: Yes.")
    rest = unicodedata.normalize(form, f"\n{turn}\nPatient: And I sneeze.")
    assert knowing(*names).clean(history + rest) == f"{history}\nPatient: sneeze."


@pytest.mark.parametrize("names", [CODES, NAMES], ids=["codes", "names"])
@pytest.mark.parametrize(
    "turn",
    [
        "Doctor: Good morning, take a seat.",
        "Doctor: Take a deep breath. That must be painful.",
        "Doctor: That sounds like a rough week.",
        "Doctor: So you have a cough.",
        "Doctor: You have a fever of 39. Stop me if you have questions.",
        "Doctor: It sounds like that has been going on a while.",
        "Doctor: Vomiting twice a day, I see.",
        "Doctor: You have a cough and a fever. Since when?",
        "Doctor: Do you have asthma, eczema, or hay fever?",
        "Doctor: Asthma, diabetes, anything like that?",
        "Doctor: Have you taken antibiotics",
        "Doctor: You mentioned that you took ibuprofen.",
        "Patient: I think it's flu. I was diagnosed with asthma as a child. I took ibuprofen.",
        "Patient: The last doctor wrote diagnosis: unclear.",
        "医生：有没有腹泻",
        "医生：以前得过肺炎吗",
        "医生：腹泻三天了，还有咳嗽。",
        "患者：可能是肺炎，吃了头孢",
        "Bác sĩ: Anh có bị viêm phổi bao giờ chưa",
        "Bác sĩ: Chị bị ho bao lâu rồi?",
    ],
)
def test_questions_guesses_and_history_are_no_verdict(names, turn):
    text = f"Patient: I cough.\n{turn}\nDoctor: Any fever?\nPatient: Yes."
    assert knowing(*names).cut(text) == text


@pytest.mark.parametrize(
    ("note", "kept"),
    [
        (
            "HPI: cough for 3 days. Assessment: pneumonia. Plan: amoxicillin.",
            "HPI: cough for 3 days.",
        ),
        ("cough for 3 days IMPRESSION: xyz", "cough for 3 days"),
        ("## History\ncough\n\n## Assessment and Plan\nxyz", "## History\ncough"),
        ("**HPI:** cough\n**Diagnosis (ICD-10):** xyz", "**HPI:** cough"),
        ("cough\r\nDx - xyz", "cough"),
        ("S: cough\nO: T 38\nP: 88\nA: xyz\nP: rest", "S: cough\nO: T 38\nP: 88"),
        ("S: cough. O: wheeze. A: xyz. P: rest.", "S: cough. O: wheeze."),
        ("Cough. A/P: xyz", "Cough."),
        ("主诉：咳嗽三天。初步诊断：某病。处理：观察", "主诉：咳嗽三天。"),
        ("【主诉】咳嗽【诊断】某病", "【主诉】咳嗽"),
        ("Bệnh sử: ho. CHẨN ĐOÁN: xyz", "Bệnh sử: ho."),
        ("Cough for 3 days. Likely pneumonia. Review on Friday.", "Cough for 3 days."),
        ("Cough for 3 days. Started on amoxicillin.", "Cough for 3 days."),
        ("咳嗽三天。考虑肺炎，予头孢。", "咳嗽三天。"),
        (
            "Doctor: Lee\nHPI: cough, took antibiotics\nPlan: rest",
            "Doctor: Lee\nHPI: cough, took antibiotics",
        ),
        ("Diagnosis: xyz\nPlan: rest\nHPI: cough\nPlan: fluids", "HPI: cough"),
        ("Age: 7\nDx: xyz\nHPI: cough", "Age: 7\nHPI: cough"),
        ("Diagnosis: xyz\nCough for 3 days.", "Cough for 3 days."),
        ("Diagnosis: xyz. Cough for 3 days. Plan: rest", "Cough for 3 days."),
        ("Diagnosis: xyz\nDoctor: Any cough?\nPatient: Yes.", "Doctor: Any cough?\nPatient: Yes."),
        ("HPI: cough\nDx: xyz\nHistory: typical of xyz", "HPI: cough"),
        ("Doctor: Lee\nHPI: cough. Assessment: xyz.", "Doctor: Lee\nHPI: cough."),
        ("Provider: Lee\nS: cough\nA: xyz\nP: rest", "Provider: Lee\nS: cough"),
        ("Doctor: Lee\nDx: xyz\nHPI: cough", "Doctor: Lee\nHPI: cough"),
        ("D: Cough?\nP: Yes.\nDx: xyz\nP: Oh, xyz.", "D: Cough?\nP: Yes."),
        ("Assessment: xyz. Needs rest.", ""),
    ],
)
def test_a_note_is_read_up_to_its_assessment(note, kept):
    assert knowing(*CODES).clean(note) == kept


@pytest.mark.parametrize(
    "text",
    [
        "Q: Any cough?\nA: Yes.",
        "D: Any cough?\nP: Yes.",
        "CC: cough\nD: Any fever?\nP: Yes.",
        "发烧两天，服用美林后退烧",
        "P: I cough.\nP: A lot.",
        "HPI: cough. Previous treatment: honey. Hepatitis A: negative. Pain assessment: 3",
        "I plan to get a diagnosis. It is likely bronchitis, says my wife.",
        "A 1 year old, na, with a rash",
        "去医院检查，诊断为支气管炎，现在还咳嗽",
        "",
    ],
)
def test_text_without_a_verdict_comes_through_whole(text):
    assert knowing(*CODES).clean(text) == text


def test_a_name_in_the_doctors_greeting_is_only_removed():
    text = "Doctor: Welcome to asthma clinic.\nPatient: I wheeze."
    assert knowing(*NAMES).clean(text) == "Doctor: Welcome to clinic.\nPatient: I wheeze."


def test_a_class_that_is_a_symptom_cuts_only_when_announced():
    history = "患者：宝宝腹泻\n医生：腹泻几天了？\n患者：三天"
    assert knowing(*NAMES).clean(f"{history}\n医生：这是小儿腹泻") == history


def test_an_alias_is_a_verdict_in_a_doctors_statement():
    assert knowing("K7", "zorbo").clean("Patient: I itch.\nDoctor: Zorbo.") == "Patient: I itch."


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Urinary_tract_infection", "a urinary-tract infection"),
        ("urinary tract infection", "a UTI"),
        ("Flu", "the flu"),
        ("Flu", "influenza"),
        ("Common Cold", "a cold"),
        ("Dimorphic hemmorhoids(piles)", "piles"),
        ("J18.9 Pneumonia, unspecified", "an acute pneumonia"),
        ("Varicose veins", "a varicose vein"),
        ("Chicken pox", "chickenpox"),
        ("Crohn's disease", "Crohns disease"),
        ("Hepatitis B", "hepatitis B"),
        ("AIDS", "AIDS"),
        ("J18", "j18"),
        ("肺炎", "小儿支气管肺炎"),
        ("小儿手足口病", "手足口"),
        ("Viêm phổi", unicodedata.normalize("NFD", "bệnh VIÊM PHỔI")),
    ],
)
def test_every_name_leaves_the_same_gap(name, written):
    verdicts = knowing(name)
    assert verdicts.clean(f"I fear {written} again") == "I fear again"
    assert verdicts.names_in(f"I fear {written} again") == [name]


def test_names_do_not_eat_ordinary_words():
    text = "I feel cold, with a cold sweat and fluid in my ears, so no hearing aids. All 1 a na."
    assert knowing(*NAMES, *CODES, "ALL", "Ear", "Other", "", "*").clean(text) == text


def test_names_that_are_symptoms_stay_and_are_listed():
    verdicts = Filter(["Zorbo", "小儿腹泻", "Flu"], ["zorbo"])
    assert verdicts.clean("I have zorbo, 腹泻 and flu") == "I have zorbo, 腹泻 and"
    assert verdicts.names_in("I have zorbo, 腹泻 and flu") == ["Zorbo", "小儿腹泻", "Flu"]


PIECES = [
    *NAMES,
    "Doctor: ",
    "Patient: ",
    "\n",
    " ",
    ". ",
    "?",
    "Dx: ",
    "HPI: ",
    "A: ",
    "it is ",
    "ổ",
]


@seed(0)
@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_cleaning_only_deletes(text):
    remaining = iter(text)
    assert all(letter in remaining for letter in knowing(*NAMES).clean(text).replace(" ", ""))


@seed(0)
@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_what_follows_the_verdict_makes_no_difference(rest):
    text = f"Patient: I cough.\nDoctor: This looks like pneumonia.\n{rest}"
    assert knowing(*NAMES).clean(text) == "Patient: I cough."


@needs_mirror
@pytest.mark.parametrize("coded", [False, True])
def test_dxy_loses_its_last_turn_and_no_other(coded):
    records = read_benchmark("dxy", [MIRROR / "dxy/goal_set.p"])
    verdicts = knowing(*(CODES if coded else sorted(set(records["label"]))))
    for text in records["text"]:
        history = text.rpartition("\n")[0]
        assert verdicts.cut(text) == history
        assert verdicts.clean(text) == verdicts.clean(history)


@pytest.mark.skipif(not COMPLAINTS.is_file(), reason="no samples")
def test_real_complaints_are_never_cut():
    rows = list(csv.DictReader(COMPLAINTS.read_text(encoding="utf-8").splitlines()))
    verdicts = knowing(*sorted({row["label"] for row in rows}))
    assert [row["text"] for row in rows if verdicts.cut(row["text"]) != row["text"]] == []


DISEASE = re.compile("^医生.*(支气管炎|肺炎|感冒|上呼吸道感染|消化不良)", re.MULTILINE)
DRUG = re.compile(
    "^医生.*(头孢|阿奇|霉素|阿莫西林|布洛芬|美林|氨酚|益生菌|妈咪爱|蒙脱石|思密达|"
    "颗粒|口服液|糖浆|氨溴索|易坦静|乳果糖|开塞露|茵栀黄)",
    re.MULTILINE,
)


@pytest.mark.skipif(not DIALOGUES.is_file(), reason="no samples")
@pytest.mark.parametrize(("coded", "diseases_left"), [(False, 6), (True, 24)])
def test_real_verdicts_in_mid_dialogue_are_cut(coded, diseases_left):
    """On the half of the sample that the phrases were not developed on."""
    rows = [json.loads(line) for line in DIALOGUES.read_bytes().splitlines()[1::2]]
    verdicts = knowing(*(CODES if coded else sorted({row["label"] for row in rows})))
    kept = [verdicts.clean(row["text"]) for row in rows]
    share = sum(map(len, kept)) / sum(len(row["text"]) for row in rows)
    diseases, drugs = (sum(bool(words.search(text)) for text in kept) for words in (DISEASE, DRUG))
    print(f"kept {share:.0%} of the text; {diseases} name a disease, {drugs} a drug")
    assert share > 0.27
    assert diseases <= diseases_left
    assert drugs <= 7
