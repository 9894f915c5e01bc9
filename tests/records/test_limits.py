import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits
from spkgdiag.records.schema import finding, record_table
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset

TABLE = "label,text,symptoms\nflu,a cough,a\ncold,a runny nose,a;b;c\nflu,hot,b\ncold,sniffs,c\n"


@pytest.mark.parametrize(
    ("limit", "size", "message"),
    [
        ("FILE_BYTES", len(TABLE), "bytes"),
        ("RECORDS", 4, "visits.csv has 4 records"),
        ("CHARACTERS", 12, "visits.csv, row 3 has 12 characters"),
        ("FINDINGS_A_RECORD", 3, "visits.csv, row 3 has 3 findings"),
        ("CLASSES", 2, "2 classes, over the limit of 1. Check --label"),
    ],
)
def test_a_file_is_taken_at_a_limit_and_refused_past_it(
    tmp_path, monkeypatch, limit, size, message
):
    (tmp_path / "visits.csv").write_text(TABLE)
    settings = DatasetSettings(tmp_path / "visits.csv")
    monkeypatch.setattr(limits, limit, size)
    assert len(read_dataset(settings).records) == 4
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match=message):
        read_dataset(settings)


@pytest.mark.parametrize(("symptoms", "classes"), [(200_000, 10), (10_000, 1000)])
def test_more_classes_allow_fewer_symptoms(symptoms, classes):
    def training(count):
        rows = ({"label": str(n % classes), "findings": [finding(str(n))]} for n in range(count))
        return record_table(rows)

    limits.refuse_unusable_symptoms("visits", training(symptoms))
    with pytest.raises(InputError, match=f"over the limit of {symptoms:,}"):
        limits.refuse_unusable_symptoms("visits", training(symptoms + 1))
