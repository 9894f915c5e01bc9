import polars as pl
import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records.label_sheets import save_sheet
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset, read_to_label

LABELLED = "".join(f"{n},P{n},complaint {n},{'Flu' if n % 2 else 'Gout'}\n" for n in range(10))
HEADER = "id,patient,text,diagnosis\n"


def read(path, **settings):
    return read_dataset(DatasetSettings(path, **settings))


def labels(path, **settings):
    return dict(read(path, **settings).records.select("text", "label").rows())


def test_rows_without_a_diagnosis_are_for_training_and_move_no_other(save):
    plain = read(save(HEADER + LABELLED)).records
    dataset = read(save(HEADER + "20,P20,a cough,\n" + LABELLED + "21,P21,a rash,\n"))
    assert dataset.records.drop_nulls("label").drop("group").equals(plain.drop("group"))
    assert dataset.records.filter(pl.col("label").is_null())["training"].to_list() == [True, True]
    assert "2 of the training records have no diagnosis" in dataset.notes[-1]


def test_a_test_patient_s_other_visits_stay_out_of_training(save):
    again = "".join(f"{20 + n},P{n},back again,\n" for n in range(10))
    dataset = read(save(HEADER + LABELLED + again))
    sides = dataset.records.group_by("patient").agg(pl.col("training").n_unique())
    assert set(sides["training"]) == {1}
    assert len(dataset.dropped) == (~dataset.records["training"]).sum() == 2


def test_with_a_test_file_only_training_keeps_them(save):
    test = save(HEADER + "30,P30,ache,Flu\n31,P31,itch,\n", "test.csv")
    dataset = read(save(HEADER + LABELLED + "20,P30,pain,\n21,P21,rash,\n"), test_file=test)
    assert dataset.records["id"].to_list()[10:] == ["21", "30"]


def test_a_visit_s_row_with_an_empty_diagnosis_is_no_second_record(save):
    rows = "".join(f"{n},complaint {n},{dx}\n" for n in range(6) for dx in ("ab"[n % 2], ""))
    assert read(save("id,text,diagnosis\n" + rows)).records["id"].to_list() == list("012345")


@pytest.mark.parametrize(
    "last", ["Total", "TOTAL: 4", "合计", "Exported on 3 May", "* from the ward", "(4 rows)"]
)
def test_a_footer_is_no_patient(save, last):
    path = save(f"text,label\na,Flu\nb,Flu\nc,Gout\nd,Gout\nTotal loss of smell,\n{last},\n")
    assert list(labels(path)) == [*"abcd", "Total loss of smell"]


@pytest.mark.parametrize("mark", ["NA", "n/a", "NULL", "\\N", "?", "-", "Unknown"])
def test_a_mark_for_missing_in_most_rows_is_no_class(save, mark):
    known = "text,label\na,Flu\nb,Flu\nc,Gout\nd,Gout\n"
    most = save(known + "".join(f"{text},{mark}\n" for text in "efghi"))
    assert [*labels(most).values()][4:] == [None] * 5
    few = read(save(f"{known}e,{mark}\n"))
    assert few.records["label"][4] == mark
    assert f"the label '{mark}' is read as a class" in few.notes[0]


def test_a_file_with_no_diagnosis_says_how_to_get_some(save):
    with pytest.raises(InputError, match=r"No record .* has a diagnosis.*to-label"):
        read(save("text,label\na,\nb,\n"))


@pytest.fixture
def sheet(save, tmp_path):
    """Filled in for four of six records, in a file that has no column of diagnoses."""
    path = save("id,text\n007,=a\n7,b\n8,c\n9,d\n10,e\n11,f\n")
    save_sheet(blank := tmp_path / "blank.csv", read_to_label(DatasetSettings(path)).records[:5])
    diagnoses = pl.Series(["Flu", "Gout", "flu", "Gout; Flu", None])
    return pl.read_csv(blank, infer_schema=False).with_columns(diagnosis=diagnoses)


def test_a_sheet_finds_its_records_after_a_sort_and_a_spreadsheet_s_arithmetic(save, sheet):
    assert sheet.columns == ["id", "diagnosis", "text", "record key"]
    assert sheet["text"][0] == "'=a"
    mangled = sheet.with_columns(pl.col("id").cast(int)).reverse()
    filled = save(mangled.write_csv(separator=";").encode("utf-16"), "filled.csv")
    path = save("ID,Text\n11,f\n10,e\n9,d\n8,c\n7,b\n007,=a\n")
    expected = {"f": None, "e": None, "d": "gout", "c": "flu", "b": "gout", "=a": "flu"}
    found = labels(path, label_sheets=(filled,))
    assert {text: label and label.lower() for text, label in found.items()} == expected


def test_a_sheet_of_ids_adds_to_the_file_s_own_diagnoses(save):
    path = save(HEADER + LABELLED + "20,P20,cough,\n")
    own = save("ID,Diagnosis\n20,Flu\n1,FLU\n2,?\n", "own.csv")
    assert labels(path, label_sheets=(own,))["cough"] == "Flu"


@pytest.mark.parametrize(
    ("row", "message"),
    [("1,Gout", "row 2: that record already has the diagnosis 'Flu'"), ("99,Flu", "row 2: no rec")],
)
def test_a_sheet_that_does_not_fit_is_refused(save, row, message):
    with pytest.raises(InputError, match=message):
        read(save(HEADER + LABELLED), label_sheets=(save(f"id,diagnosis\n{row}\n", "own.csv"),))


def test_a_changed_record_takes_no_diagnosis_that_was_meant_for_another(save, sheet):
    filled = save(sheet.write_csv(), "filled.csv")
    with pytest.raises(InputError, match=r"row 3: no records .* delete the column 'record key'"):
        read(save("id,text\n007,=a\n7,other\n8,c\n9,d\n"), label_sheets=(filled,))


def test_a_folder_with_no_label_table_can_be_labelled_by_a_sheet(save, tmp_path):
    for name in "abcde":
        save(f"talk {name}", f"talks/{name}.txt")
    folder = tmp_path / "talks"
    assert read_to_label(DatasetSettings(folder)).records["id"][0] == "a.txt"
    own = save("id,diagnosis\na.txt,Flu\nb.txt,Flu\nc.txt,Gout\nd.txt,Gout\n", "own.csv")
    assert [*labels(folder, label_sheets=(own,)).values()] == ["Flu", "Flu", "Gout", "Gout", None]
    with pytest.raises(InputError, match="needs a table of file names and labels"):
        read(folder)
