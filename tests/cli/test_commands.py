import json

import pytest

from spkgdiag.cli import spread_lists
from spkgdiag.records.new_files import read_unlabelled
from tests.command import spkgdiag


def test_extract_prints_a_line_a_record_with_the_lexicon_s_names(tmp_path):
    (tmp_path / "notes.csv").write_text(
        "id;story\n007;No fever. Diagnosis: cough\n7;\n8;宝宝发烧\n"
    )
    (tmp_path / "names.txt").write_text("Pyrexia\n\n发热\n")
    output = spkgdiag(tmp_path, "extract", "notes.csv", "--text", "story", "--lexicon", "names.txt")
    lines = [json.loads(line) for line in output.stdout.splitlines()]
    assert {
        line["id"]: [(f["symptom"], f["status"]) for f in line["findings"]] for line in lines
    } == {
        "007": [("Pyrexia", "absent"), ("cough", "present")],
        "7": [],
        "8": [("发热", "present")],
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        (["notes.csv", "--label", "lable"], "'label'"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_config(tmp_path, arguments, message):
    (tmp_path / "notes.csv").write_text("label,text\nflu,I have a cough\n")
    (line,) = spkgdiag(tmp_path, "train", *arguments, status=2).stderr.splitlines()
    assert line.startswith("error: ")
    assert message in line
    assert not (tmp_path / "config").exists()


def test_another_file_of_the_same_name_does_not_replace_a_model(tmp_path):
    (tmp_path / "config/datasets").mkdir(parents=True)
    (tmp_path / "config/datasets/notes.yaml").write_text("datasets: {notes: {file: old/notes.csv}}")
    assert "--name" in spkgdiag(tmp_path, "train", "notes.csv", status=2).stderr


def test_a_list_option_takes_several_columns():
    typed = "train f --symptoms a b --id c -- --symptoms d e"
    assert " ".join(spread_lists(typed.split())) == typed.replace("a b", "a --symptoms b")


def test_extract_as_trained_shows_what_a_model_would_be_given(tmp_path):
    text = "Patient: I fear gout. No rash.\nDoctor: It's gout. Watch for fever.\nPatient: I cough."
    (tmp_path / "visits.jsonl").write_text(json.dumps({"text": text, "diagnosis": "Gout"}))
    run = spkgdiag(tmp_path, "extract", "visits.jsonl", "--as-trained")
    record = json.loads(run.stdout)
    assert record["kept_text"] == "Patient: I fear . No rash.\nPatient: cough."
    said = [(f["symptom"], f["status"], f["cue"], f["code"]) for f in record["findings"]]
    assert said == [
        ("rash", "absent", "No", "HP:0000988"),
        ("cough", "present", None, "HP:0012735"),
    ]
    assert "cut the verdict from 1 of 1 text:" in run.stderr
    (tmp_path / "again.jsonl").write_text(json.dumps({"findings": record["findings"]}))
    assert read_unlabelled(tmp_path / "again.jsonl").records["findings"].list.len()[0] == 2
