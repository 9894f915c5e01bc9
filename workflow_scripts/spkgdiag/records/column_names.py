"""What columns are usually called, as `name_key` spells them. The first of each is our own."""

import re

from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.spelling import name_key


def _names(listed: str) -> tuple[str, ...]:
    return tuple(name_key(name) for name in listed.split(","))


USUAL_NAMES = {
    "label": _names(
        "label, labels, diagnosis, diagnoses, final diagnosis, primary diagnosis, main diagnosis,"
        "principal diagnosis, diagnosis code, dx, disease,"
        "diseases, disease name, disease tag, prognosis, condition, class, target, icd, icd10,"
        "icd code, icd10 code, 诊断, 疾病, 标签, chẩn đoán, bệnh"
    ),
    "text": _names(
        "text, dialogue, dialog, conversation, transcript, transcription, consultation, complaint,"
        "complaints, chief complaint, presenting complaint, 主诉, 对话, 文本, hội thoại, nội dung"
    ),
    "symptoms": _names("findings, symptoms, symptom, symptom list, 症状, triệu chứng"),
    "id": _names(
        "id, record id, case id, visit id, encounter id, dialogue id, 编号, stay id,"
        " admission id, hadm id"
    ),
    "rank": _names("rank, diagnosis rank, diagnosis number, seq, seq num, sequence, priority"),
    "patient": _names(
        "patient, patient id, patient no, patient number, subject id, mrn, 患者编号, 病历号,"
        "mã bệnh nhân, pt id, person id, participant id, medical record number, hospital number,"
        "nhs number"
    ),
}
PERSON = re.compile(
    r"(patient'?s?|pt)?((full|first|given|last|family|sur|fore)?name)|(患者|病人)?姓名|họ(và)?tên"
)
CONTACT = re.compile(
    r"(patient'?s?|home)?((tele)?phone(no|number)?|tel|mobile|email|(street)?address)"
    r"|(联系)?电话|手机号?|地址|住址|(số)?điệnthoại|địachỉ"
)
SOURCED = re.compile(
    r"(symptoms?|findings)?\(?(ex|im)plicit\)?(symptoms?|findings|informslots)?\d*"
    r"|(ex|im)psxs|[显隐]性症状"
)
IMPLICIT = re.compile("implicit|^impsx|隐性")
CHECKBOX = re.compile(r"(?P<field>.+?)(?: \(choice=(?P<label>.+)\)|___(?P<code>.+))")
"""How REDCap names the column of one choice, with labels or raw."""
NOT_SYMPTOMS = _names("sex, gender, male, female, age, index, split, fold, 性别, giới tính")
SLOT = re.compile(r"(symptoms?|sx|症状|triệuchứng)#?\d+")
LABEL_SLOT = re.compile(r"(diagnosis|diag|dx|icd(9|10)?(code)?|disease|诊断|chẩnđoán)#?\d+")
OTHER_LABELS = re.compile(r"(secondary|other|additional)(diagnos[ie]s|dx)#?\d*|(其他|次要)诊断\d*")


def heading_keys(settings: DatasetSettings) -> set[str]:
    """Names that tell a header from a title above it."""
    named = [*settings.labels, settings.text, settings.id, settings.patient, settings.date]
    given = filter(None, [*named, *settings.symptoms, *settings.extras])
    return {*map(name_key, given), *(name for names in USUAL_NAMES.values() for name in names)}
