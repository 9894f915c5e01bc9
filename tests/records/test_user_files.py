import json
import unicodedata
from datetime import date
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.common.errors import InputError
from spkgdiag.records.new_files import read_unlabelled
from spkgdiag.records.schema import RECORD, finding
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.sources import input_files
from spkgdiag.records.user_files import read_dataset

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT.parent / "shared/samples"

LABELS = ["Flu", "Flu", "Ménière", "Ménière"]
TEXTS = ["I have a fever, and chills", "I can’t stop coughing", "The room spins", "My ears ring"]
SYMPTOMS = [["dry cough", "fever"], ["fever"], ["vertigo"], ["dry cough", "vertigo"]]
ROWS = [["label", "text"], *map(list, zip(LABELS, TEXTS, strict=True))]


def delimited(rows=ROWS, separator=","):
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def read(path, **settings):
    return read_dataset(DatasetSettings(path, **settings))


def contents(dataset):
    return [list(row) for row in dataset.records.select("label", "text").rows()]


def symptoms(dataset):
    return [[f["symptom"] for f in found] for found in dataset.records["findings"].to_list()]


@pytest.mark.parametrize(
    "content",
    [
        *(delimited(separator=separator) for separator in [",", ";", "\t", "|", " , "]),
        *(delimited().encode(encoding) for encoding in ["utf-8-sig", "utf-16", "cp1252"]),
        delimited().replace("\n", "\r\n\r\n,\r\n"),
        delimited().replace("label", " Diagnosis").replace("text", "CHIEF_COMPLAINT"),
        delimited().replace("room spins", "room\xa0spins "),
        "Clinic export, March\n\n" + delimited(),
        f"```csv\n{delimited()}```\n",
        "sep=;\n" + delimited(separator=";"),
        delimited(ROWS[:3]) + delimited([ROWS[0], *ROWS[3:]]),
        delimited([[*row, *row] for row in ROWS]),
        unicodedata.normalize("NFD", delimited()),
    ],
    ids=lambda content: "",
)
def test_a_table_reads_the_same_however_it_was_saved(save, content):
    dataset = read(save(content))
    assert dataset.records.schema == RECORD
    assert contents(dataset) == ROWS[1:]
    assert dataset.records["findings"].null_count() == 4
    assert dataset.dropped.is_empty()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("医生：发烧吗？\n患者：有", "gbk"),
        ("Patient: fever of 39°C", "cp1252"),
        ("Ménière disease", "utf-8"),
        ("Bệnh nhân: Tôi bị sốt", "utf-16"),
    ],
)
def test_a_short_transcript_is_one_record(save, text, encoding):
    records = read_unlabelled(save(text.encode(encoding), "visit.txt")).records
    assert records.select("id", "text").rows() == [("visit.txt", text)]


@pytest.mark.parametrize("write", ["write_parquet", "write_ndjson", "write_json", "write_excel"])
def test_every_format_gives_the_same_records(tmp_path, write):
    frame = pl.DataFrame({"id": [1, 2, 3, 40], "label": LABELS, "text": TEXTS})
    path = tmp_path / f"data.{write.removeprefix('write_').replace('excel', 'xlsx')}"
    getattr(frame, write)(path)
    assert contents(read(path)) == ROWS[1:]
    assert read(path).records["id"].to_list() == ["1", "2", "3", "40"]


def test_a_workbook_is_read_from_the_sheet_that_has_the_records(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "data.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Made in March", "by the clinic"])
        sheet = book.add_worksheet("Visits")
        sheet.write(1, 1, "Visits in March")
        for number, row in enumerate(ROWS, start=3):
            sheet.write_row(number, 1, row)
    assert contents(read(path)) == ROWS[1:]
    assert read(path).records["id"].to_list() == ["5", "6", "7", "8"]
    with pytest.raises(InputError, match=r"no sheet 'Vists'\. Did you mean 'Visits'"):
        read(path, sheet="Vists")


@pytest.mark.parametrize(
    "table",
    [
        'symptoms\n"Dry_cough,  FEVER."\nfever\nvertigo\ndry cough；vertigo',
        'symptoms\n"[\'dry cough\', \'fever\']"\n[\'fever\']\n"[""vertigo""]"\ndry cough|vertigo',
        "Symptom_1,Symptom_2\n dry _cough,fever\nfever,0\nvertigo,NaN\ndry cough,vertigo",
        "symptom,symptom\ndry cough,fever\nfever,\n,vertigo\ndry cough,vertigo",
        "sex,vertigo,Fever,dry_cough\nF,0,1,1\nF,0,1.0,0\nF,1,0,0\nF,1,,1",
        "dry cough,fever,vertigo,fever\nYes,no,No,yes\nN,Y,N,N\n,,x,\nTRUE,FALSE,TRUE,FALSE",
    ],
    ids=["list", "bracketed", "slots", "repeated name", "0 and 1", "yes and no"],
)
def test_every_layout_of_symptoms_gives_the_same_findings(save, table):
    lines = zip(["Disease", *LABELS], table.splitlines(), strict=True)
    dataset = read(save("\n".join(map(",".join, lines))))
    assert dataset.records["findings"].to_list() == [list(map(finding, s)) for s in SYMPTOMS]
    assert dataset.records["text"].null_count() == 4


def test_findings_keep_their_fields_and_an_empty_list_is_an_annotation(save, tmp_path):
    denied = finding("rash", "absent", "implicit", "None.")
    records = [{"findings": [denied]}, {"findings": [{"symptom": "Fever"}]}, {"findings": []}]
    path = save("\n".join(map(json.dumps, [*records, {"text": "Hot"}, {"text": ""}])), "a.jsonl")
    expected = [[denied], [finding("fever")], [], None, None]
    read_back = read_unlabelled(path).records
    assert read_back["findings"].to_list() == expected
    assert read_back["text"].to_list() == [None, None, None, "Hot", None]
    read_back.write_parquet(tmp_path / "a.parquet")
    assert read_unlabelled(tmp_path / "a.parquet").records["findings"].to_list() == expected


def test_prose_is_text_even_in_a_column_called_symptoms(save):
    assert contents(read(save(delimited([["Disease", "Symptoms"], *ROWS[1:]])))) == ROWS[1:]


def test_a_single_column_keeps_its_commas_and_its_empty_record(save):
    records = read_unlabelled(save('text\nhot, tired\n""\nsore, sick\n')).records
    assert records["text"].to_list() == ["hot, tired", None, "sore, sick"]


def test_a_tab_separated_txt_file_is_a_table(save):
    path = save(delimited(separator="\t").encode("utf-16"), "export.txt")
    assert read_unlabelled(path).records["text"].to_list() == TEXTS


@given(texts=st.lists(st.from_regex(r'a[a",;|\t\n咳é]{0,8}z', fullmatch=True), min_size=1))
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_any_text_survives_a_csv(tmp_path_factory, separator, texts):
    texts = [text.replace("\t\n", "\t.\n") for text in texts]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    pl.DataFrame({"id": range(len(texts)), "text": texts}).write_csv(path, separator=separator)
    assert read_unlabelled(path).records["text"].to_list() == texts


def test_ids_and_labels_are_kept_as_typed(save):
    records = read(save("id,label,text\n007,NA,a\n7,NA,b\n1.0,None,c\n1,None,d")).records
    assert records["id"].to_list() == ["007", "7", "1.0", "1"]
    assert records["label"].to_list() == ["NA", "NA", "None", "None"]


def test_a_class_is_spelt_as_in_training(save):
    training = save("label,text\nFlu,a\nflu ,b\nFlu,c\nCold,d")
    test = save("label,text\nFLU,e\nFLU,f\nFLU,g\ncold.,h", "test.csv")
    records = read(training, test_file=test).records
    assert records["label"].to_list() == ["Flu", "Flu", "Flu", "Cold"] * 2
    assert records["training"].to_list() == [True] * 4 + [False] * 4


def test_a_patient_in_both_files_is_refused(save):
    training = save("patient,label,text\n007,Flu,a\nP2,Cold,b")
    test = save("patient,label,text\n7,Flu,c\nP2,Cold,d", "test.csv")
    with pytest.raises(InputError, match=r"test\.csv, row 3: patient 'P2' is also in"):
        read(training, test_file=test)


def test_dropped_rows_extras_and_ignored_columns_are_reported(save):
    table = "label,text,Sex,ward\nFlu,a,F,1\n,Total,F,1\n\nFlu,b,,2\nFlu,,M,2\nCold,c, m,2"
    dataset = read(path := save(table), extras=("sex",))
    assert dataset.dropped.rows() == [
        (str(path), 3, "no label"),
        (str(path), 6, "no text or symptoms"),
    ]
    assert dataset.records["extras"].to_list() == [["sex=f"], [], ["sex=m"]]
    assert dataset.notes == [
        "data.csv: 5 records; label from 'label'; extra inputs from 'Sex'; text from 'text'",
        "data.csv: ignored 'ward'",
        "data.csv: dropped 1 (no label), 1 (no text or symptoms)",
        "read as categories: sex",
        "split by class: 2 training and 1 test records",
    ]


def test_a_row_of_totals_is_dropped(save):
    dataset = read(save("fever,rash,label\n1,0,Flu\n1,1,Flu\n0,1,Hives\n0,1,Hives\n2,3,"))
    assert symptoms(dataset) == [["fever"], ["fever", "rash"], ["rash"], ["rash"]]
    assert dataset.dropped["row"].to_list() == [6]


def dated(pattern, days):
    dates = ["seen", *(day.strftime(pattern) for day in days)]
    return delimited([[*row, day] for row, day in zip(ROWS, dates, strict=True)])


@pytest.mark.parametrize(
    "pattern", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y 09:30", "%b %d, %Y", "%Y年%m月%d日"]
)
def test_the_latest_records_are_tested_however_dates_are_written(save, pattern):
    days = [date(2024, 1, 20), date(2024, 3, 1), date(2024, 1, 5), date(2024, 2, 9)]
    dataset = read(save(dated(pattern, days)), date="seen")
    assert dataset.records["training"].to_list() == [True, False, True, True]
    assert "testing from 2024-03-01" in dataset.notes[-1]


def test_dates_that_could_go_either_way_need_a_format(save):
    path = save(dated("%d/%m/%Y", [date(2024, month, 5 - month) for month in (1, 2, 3, 4)]))
    with pytest.raises(InputError, match=r"row 2: .*'04/01/2024'.*date_format"):
        read(path, date="seen")
    records = read(path, date="seen", date_format="%d/%m/%Y").records
    assert records["training"].to_list() == [True, True, True, False]


def test_a_folder_of_transcripts(save, tmp_path):
    files = [save(t.encode("utf-16"), f"talks/v{n}.txt") for n, t in enumerate([*TEXTS, "Stray"])]
    save("junk", "talks/._v0.txt")
    rows = [["File", "Diagnosis"], *zip(["v0.txt", "V1", "./v2.txt", "v3"], LABELS, strict=True)]
    labels = save(delimited([*rows, ["gone.txt", "Flu"]]), "talks/labels.csv")
    dataset = read(folder := tmp_path / "talks")
    assert contents(dataset) == [*ROWS[1:], [None, "Stray"]]
    assert dataset.records["id"][-1] == "v4.txt"
    assert dataset.dropped.rows() == [(str(labels), 6, "transcript missing or empty")]
    tested = read(save(delimited()), test_file=folder).dropped
    assert tested.row(-1) == (str(files[4]), None, "not in the label table")
    assert input_files(DatasetSettings(folder)) == [labels, *files]
    assert read_unlabelled(folder).records["text"].to_list() == [*TEXTS, "Stray"]
    with pytest.raises(InputError, match="other does not exist"):
        input_files(DatasetSettings(folder, test_file=tmp_path / "other"))


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("a.csv", "", {}, "holds no records"),
        ("a.csv", "label,text\n", {}, "holds no records"),
        ("a.csv", "label,text\nFlu,a\nFlu,hot, tired", {}, "row 3: 3 cells"),
        ("a.csv", 'label,text\nFlu,"a\nFlu,b\nCold,"c"', {}, "row 2: a cell opens with a quot"),
        ("a.csv", "Flu,I am hot\nCold,I sneeze", {}, "has a header.*--label"),
        ("a.csv", "disease,diagnosis,text\nA,B,c", {}, "could be the label"),
        ("a.csv", "label,label,text\nA,A,a\nA,B,b", {}, "row 3: the columns named 'label'"),
        ("a.csv", "label,a,b\nA,I am so hot,She has a cold", {}, "--text or --symptoms"),
        ("a.csv", "label,text\nA,a", {"text": "txet"}, "Did you mean 'text'"),
        ("a.csv", "dx,text\nA,a", {"label": "dx", "extras": ("dx",)}, "cannot be an input"),
        ("a.csv", "label,pain\nA,1\nB,3\nB,2", {"symptoms": ("pain",)}, "row 3: 'pain' is '3'"),
        ("a.csv", "label,text,day\nA,a,soon", {"date": "day"}, "row 2: 'soon' is not a date"),
        ("a.csv", "label,text\nFlu,a\nflu,b", {}, "only the class"),
        ("a.csv", "label,text\nFlu,a\nCold,b", {}, "nothing to test on"),
        ("a.jsonl", '{"label": "A"}\n\n{"label": ', {}, "row 3: not valid JSON"),
        ("a.jsonl", '{"label": "A", "findings": [{"name": "a"}]}', {}, "row 1: 'findings' is not"),
        ("a.jsonl", '{"label": "A", "findings": {"a": "gone"}}', {}, "status is 'gone'"),
        ("a.xlsx", "label,text", {}, "cannot be opened"),
        ("a.parquet", "label,text", {}, "cannot be opened"),
        ("a.pdf", "", {}, "no known format"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(save, name, content, settings, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(save(content, name), **settings)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The public samples are not here.")
@pytest.mark.parametrize(
    ("name", "size", "classes", "groups"),
    [
        ("Symptom2Disease.csv", 1200, 24, 1153),
        ("symptom_slots.csv", 4920, 41, 304),
        ("mz10_dialogues.jsonl", 400, 10, 400),
    ],
)
def test_public_samples_need_no_options(name, size, classes, groups):
    records = read(SAMPLES / name).records
    training, test = records.filter("training"), records.filter(~pl.col("training"))
    assert (len(records), records["group"].n_unique()) == (size, groups)
    assert training["label"].n_unique() == test["label"].n_unique() == classes
    assert len(test) / size == pytest.approx(0.2, abs=0.01)
    assert set(training["group"]).isdisjoint(test["group"])
