"""Files as record systems, forms and spreadsheets really save them."""

import gzip
import json

import docx
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits
from spkgdiag.records.new_files import read_unlabelled
from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.user_files import read_dataset

TEXTS = ["I don’t have a fever", "I have a rash", "Café owner with a cough"]
TABLE = "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(TEXTS))


def texts(path, **options):
    return read_unlabelled(path, **options).records["text"].to_list()


def findings(path):
    records = read_unlabelled(path).records["findings"].to_list()
    return [[(f["symptom"], f["status"], f["source"]) for f in own] for own in records]


def test_one_stray_byte_garbles_no_other_row_and_the_guess_is_told(save):
    dataset = read_unlabelled(save(TABLE.encode().replace("é".encode(), b"\xe9")))
    assert dataset.records["text"].to_list() == TEXTS
    assert dataset.notes[0] == "data.csv: read as windows-1252"
    assert "read as" not in str(read_unlabelled(save("text\nplain")).notes)


@pytest.mark.parametrize(
    ("cells", "encoding"),
    [(TEXTS, "mac_roman"), (["头痛"], "gbk"), (["寶寶發燒", "沒有嘔吐"], "big5")],
)
def test_an_unclear_encoding_is_refused_by_row_until_it_is_named(save, cells, encoding):
    path = save("\n".join(["text", *cells]).encode(encoding))
    with pytest.raises(InputError, match=r"data\.csv, row 2: .*--encoding"):
        texts(path)
    assert texts(path, encoding=encoding) == cells


@given(
    st.lists(
        st.sampled_from(["发烧", "咳嗽", "头痛", "腹泻", "呕吐", "皮疹", "失眠", "胸闷"]),
        min_size=1,
        max_size=4,
    )
)
@pytest.mark.parametrize(("encoding", "stray"), [("gbk", b""), ("utf-8", b"\xa0")])
def test_a_short_chinese_file_is_right_or_refused(tmp_path_factory, encoding, stray, cells):
    path = tmp_path_factory.getbasetemp() / "short.csv"
    path.write_bytes("\n".join(["text", *cells, "cough"]).encode(encoding) + stray)
    try:
        outcome = texts(path)
    except InputError as error:
        outcome = str(error)
    assert outcome == [*cells, "cough"] or "--encoding" in outcome


def write_book(path, rows, formats=None, merged=None):
    """`formats` are by cell, and `merged` is a first and last row of the first column."""
    formats = formats or {}
    cells = [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value]
    if path.suffix == ".xls":
        sheet = (book := xlwt.Workbook()).add_sheet("a", cell_overwrite_ok=True)
        if merged:
            sheet.merge(*merged, 0, 0)
        for r, c, value in cells:
            sheet.write(r, c, value, xlwt.easyxf(num_format_str=formats.get((r, c), "General")))
        book.save(path)
        return path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        if merged:
            sheet.merge_range(merged[0], 0, merged[1], 0, "")
        for r, c, value in cells:
            sheet.write(
                r, c, value, book.add_format({"num_format": formats.get((r, c), "General")})
            )
    return path


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_a_merged_cell_holds_for_its_whole_range(tmp_path, name):
    rows = [["patient", "label", "text"], ["A", "x", "a"], [None, "x", "b"], [None, "y", "c"]]
    path = write_book(tmp_path / name, [*rows, ["B", "x", "d"], ["C", "y", "e"]], merged=(1, 3))
    assert read_dataset(DatasetSettings(path)).records["patient"].to_list() == [*"AAABC"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_codes_that_look_different_in_a_workbook_stay_apart(tmp_path, name):
    codes = [(7, "000"), (7, "General"), (250, "0.00"), (250, "0.0"), (250, "General")] * 2
    rows = [["label", "text"], *([code, "cough"] for code, _ in codes)]
    formats = {(row, 0): form for row, (_, form) in enumerate(codes, start=1)}
    dataset = read_dataset(DatasetSettings(write_book(tmp_path / name, rows, formats)))
    assert dataset.records["label"].to_list() == ["007", "7", "250.00", "250.0", "250"] * 2
    assert "the labels 007 and 7 are different classes" in str(dataset.notes)


def test_a_class_number_with_a_decimal_point_is_the_same_class(save):
    dataset = read_dataset(DatasetSettings(save("label,text\n2,a\n2.0,b\n2,c\n2,d\n3,e")))
    assert dataset.records["label"].to_list() == [*"22223"]
    assert "the labels 2 and 2.0 are one class" in dataset.notes


THREE = ["I have a cough", "I have a rash, and it itches", "I have a fever"]
QUOTED = "".join(f'{n},"{text}"\n' for n, text in enumerate(THREE, start=1))
PAGE = "".join(f"<tr><td>{cell}</td></tr>" for cell in ["text", *THREE])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("no_header.csv", "\n".join(THREE)),
        ("no_header.csv", QUOTED),
        ("commas.txt", f"id,text\n{QUOTED}"),
        ("other_names.txt", f"case,story\n{QUOTED}"),
        ("columns.json", json.dumps({"id": [1, 2, 3], "text": THREE})),
        ("one_column.json", json.dumps({"text": THREE})),
        ("pandas.json", json.dumps({"text": dict(enumerate(THREE))})),
        ("wrapped.json", json.dumps({"visits": [{"text": text} for text in THREE]})),
        ("packed.csv.gz", gzip.compress(f"id,text\n{QUOTED}".encode())),
        ("tabs.xls", f"id,text\n{QUOTED}".replace(',"', '\t"').replace("id,", "id\t")),
        ("page.xls", f"<html><table>{PAGE}</table></html>"),
        ("survey.csv", f'id,text\nResponse ID,Any fever?\n"{{""ImportId"":""a""}}",b\n{QUOTED}'),
        ("survey.csv", f"ResponseId,Q1\nResponse ID,What is wrong?\n{QUOTED}"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_every_patient_is_read_and_counted(save, name, content):
    dataset = read_unlabelled(save(content, name))
    assert dataset.records["text"].to_list() == THREE
    assert f"{name}: 3 records" in str(dataset.notes)


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("word", ["Consultation", "Diagnosis"])
def test_a_cell_that_looks_like_a_heading_is_a_record(save, place, word):
    cells = [*THREE[:place], word, *THREE[place:]]
    rows = "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells))
    assert texts(save(f"case,story\n{rows}")) == cells


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Doctor: Hello, Ann\nPatient: I cough, a lot\nDoctor: Since when, then"),
        ("a.txt", "Consultation\nI have a cough"),
        ("a.json", json.dumps({"text": ["Doctor: Hello", "Patient: I cough"]})),
        ("a.json", json.dumps({"symptoms": ["cough", "fever"]})),
    ],
)
def test_one_patient_s_file_is_not_taken_for_several(save, name, content):
    assert len(texts(save(content, name))) == 1


def test_a_folder_s_word_files_are_read_and_other_kinds_are_told(save, tmp_path):
    save("I have a rash", "talks/a.txt")
    save("%PDF", "talks/c.pdf")
    document = docx.Document()
    document.add_paragraph("Doctor: What is wrong?")
    speaker, words = document.add_table(1, 2).rows[0].cells
    speaker.text, words.text = "Patient", "I cough."
    document.save(tmp_path / "talks/b.docx")
    dataset = read_unlabelled(tmp_path / "talks")
    expected = ["I have a rash", "Doctor: What is wrong?\nPatient: I cough."]
    assert dataset.records["text"].to_list() == expected
    assert dataset.notes[0].endswith("other files: 1 .pdf")


@pytest.mark.parametrize(
    "table",
    [
        "Record ID,Symptoms (choice=Back Pain),Symptoms (choice=Rash),Race (choice=Other)\n"
        "1,Checked,Unchecked,Checked\n2,Checked,Checked,Unchecked",
        "record_id,symptoms___back_pain,symptoms___rash,visit_complete\n1,1,0,1\n2,1,1,0",
        "id,Signs (choice=Back Pain),Signs (choice=Rash)\n1,Checked,Unchecked\n2,Checked,Checked",
    ],
)
def test_a_redcap_checkbox_is_its_choice(save, table):
    names = [[name for name, *_ in own] for own in findings(save(table))]
    assert names == [["back pain"], ["back pain", "rash"]]


@pytest.mark.parametrize(
    "names",
    ["explicit_symptoms,implicit_symptoms", "Symptoms (explicit),Implicit", "exp_sxs,imp_sxs"],
)
def test_a_column_s_name_gives_its_findings_source(save, names):
    assert findings(save(f'{names}\ncough,"{{""rash"": false}}"\n,fever')) == [
        [("cough", "present", "explicit"), ("rash", "absent", "implicit")],
        [("fever", "present", "implicit")],
    ]


def test_a_finding_s_flags_are_read(save):
    flags = [{"negated": True}, {"present": False}, {"negated": False}, {"present": "yes"}]
    listed = [{"symptom": str(n + 1), **flag} for n, flag in enumerate(flags)]
    (found,) = findings(save(json.dumps({"findings": listed}), "a.jsonl"))
    assert [status for _, status, _ in found] == ["absent", "absent", "present", "present"]


DEEP = "[" * 5000 + "]" * 5000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"findings": [{"symptom": "a", "neg": true}]}', "row 1: .* the key 'neg'"),
        ("a.jsonl", '{"findings": [{"symptom": "a", "negated": 1, "status": "present"}]}', "row 1"),
        ("a.jsonl", f'{{"text": "a"}}\n{{"text": {DEEP}}}', "row 2: .*nested"),
        ("a.csv", f'findings\n"[null,{DEEP}]"', "row 2: .*nested"),
        ("a.csv", f'text\n"[""a"",{DEEP},""b""]"', "row 2"),
        ("a.json", '{"id": [1, 2, 3], "text": ["a", "b"]}', "as many values"),
        ("a.csv.gz", "not packed", "cannot be read"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_one_error(save, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        texts(save(content, name))


def test_a_packed_file_is_held_to_the_size_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        texts(save(gzip.compress(b"a" * 5000), "a.csv.gz"))


def test_a_model_s_column_that_is_misspelt_is_an_error_and_one_that_is_missing_is_told(save):
    usual = Columns(extras=("sex",))
    with pytest.raises(InputError, match=r"no column 'sex', .* but has 'sexx'"):
        texts(save("text,sexx\ncough,f"), usual=usual)
    assert "missing the column 'sex'" in read_unlabelled(save("text\ncough"), usual=usual).notes[-1]
