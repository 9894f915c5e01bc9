import json

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spkgdiag.common.errors import InputError
from spkgdiag.records.icd import rolled_up
from spkgdiag.records.schema import withhold_test_labels
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset

NAMES = ["Flu", "Hand, foot and mouth disease", "Burn (arm; left)", "UTI"]
VISITS = [["Flu"], ["UTI"], ["Flu"], ["UTI"]]


def diagnoses(path, **options):
    records = read_dataset(DatasetSettings(path, **options)).records
    return [
        [main, *(others or ())] for main, others in records.select("label", "other_labels").rows()
    ]


def table(columns):
    return pl.DataFrame(columns, strict=False).write_csv()


def in_cells(cells):
    return table({"text": [f"cough {n}" for n in range(len(cells))], "diagnosis": cells})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True), max_size=6))
def test_columns_cells_and_rows_give_the_same_visits(save, drawn):
    visits = VISITS + drawn
    texts = [f"cough {n}" for n in range(len(visits))]
    slots = {f"Diagnosis_{n + 1}": [[*v, None, "n/a"][n] for v in visits] for n in (2, 0, 1)}
    rows = [(n, texts[n], name, rank) for n, v in enumerate(visits) for rank, name in enumerate(v)]
    long = pl.DataFrame(rows, ["Stay ID", "text", "diagnosis", "seq_num"], orient="row")
    continued = long.with_columns(pl.when(seq_num=0).then("text"))
    for content in (
        table({"text": texts, **slots}),
        *(in_cells(list(map(write, visits))) for write in ("; ".join, "|".join, json.dumps, repr)),
        long.drop("seq_num").write_csv(),
        long.sort("Stay ID", "diagnosis").write_csv(),
        continued.drop("seq_num").write_csv(),
    ):
        assert diagnoses(save(content)) == visits


def test_named_columns_keep_their_order_and_a_missing_main_one_leaves_no_label(save):
    path = save("text,a,b\ncough,flu,uti\nrash,FLU,uti\nitch,uti,\nache,,flu\npain,flu,flu\n")
    both = ["uti", "flu"]
    assert diagnoses(path, label=("b", "a")) == [both, both, [None], ["flu"], ["flu"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["flu, uti", "UTI,Flu"], [["Flu", "UTI"], ["UTI", "Flu"]]),
        (["J18.9, I10"], [["J18.9", "I10"]]),
        (["Flu, severe", "UTI, recurrent", "Flu, UTI"], None),
        (["250,1", "Diabetes, type 2", "Cuts &amp; burns"], None),
    ],
)
def test_a_comma_divides_only_diagnoses_in_their_own_right(save, cells, expected):
    found = diagnoses(save(in_cells(["Flu", "UTI"] * 4 + cells)))[8:]
    assert found == (expected or [[cell] for cell in cells])


def test_an_id_that_comes_back_with_other_complaints_is_a_patient_s(save):
    rows = ["1,cough,flu", "1,rash,pox", "2,cough,flu", "2,itch,pox", "3,ache,flu", "3,ache,pox"]
    assert len(diagnoses(save("\n".join(["id,text,label", *rows])))) == 6


def test_no_test_diagnosis_is_left_in_the_records(save):
    path = save(in_cells(["J18.9; I10", "J45.0; I10"] * 5))
    records = read_dataset(DatasetSettings(path, roll_up="category")).records
    blinded, labels = withhold_test_labels(records)
    assert not {"I10", "J18", "J45"} & {
        word[:3] for word in str(blinded.filter(~pl.col("training")).rows()).split("'")
    }
    assert labels["other_labels"].to_list() == [["I10"]] * 2


@pytest.mark.parametrize(
    ("names", "categories", "chapters"),
    [
        (
            [
                "J18.9",
                "j189",
                "Pneumonia (J18.1)",
                "D49.0 - Neoplasm",
                "D50",
                "E87.6",
                "E876",
                "O9A.1",
            ],
            "J18 J18 J18 D49 D50 E87 E87 O9A",
            "J00 J00 J00 C00 D50 E00 E00 O00",
        ),
        (
            ["486", "401.9 Hypertension", "4019", "38.9", "250,00", "V58.69", "E876.1", "139"],
            "486 401 401 038 250 V58 E876 139",
            "460 390 390 001 240 V01 E00 001",
        ),
    ],
)
def test_codes_roll_up(names, categories, chapters):
    assert rolled_up(pl.Series(names), "category") == categories.split()
    assert [name[:3] for name in rolled_up(pl.Series(names), "chapter")] == chapters.split()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("A bad cold", "row 4: 'A bad cold' has no ICD code"),
        ('[{"code": "J18"}]', "row 4: the label is no diagnosis"),
        (";".join(f"{n}.1" for n in range(100, 201)), "row 4: the visit has over 100 diagnoses"),
    ],
)
def test_a_bad_label_is_named_by_its_row(save, cell, message):
    with pytest.raises(InputError, match=message):
        diagnoses(save(in_cells(["J18", "I10", cell, "J18"])), roll_up="category")
