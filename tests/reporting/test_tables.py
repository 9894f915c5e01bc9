import polars as pl

from spkgdiag.reporting.latex import as_latex
from spkgdiag.reporting.tables import load_table, save_table, table1, table2


def test_table1_has_seed_means_and_every_published_row():
    seeds = {"dataset": ["Dxy", "Dxy", "MZ-4"], "accuracy": [0.5, 0.75, 0.25], "seed": [0, 1, 0]}
    table = table1(pl.DataFrame({"key": "svm", "method": "SVM-exp", "setting": "few", **seeds}))
    assert table.columns == ["method", "source", "setting", "MZ-4", "MZ-10", "Dxy", "Synthetic"]
    assert table.filter(source="measured").rows() == [
        ("SVM-exp", "measured", "few", 0.25, None, 0.625, None)
    ]
    assert len(table.filter(source="published")) == 18
    assert table.row(-1) == ("SPKGDiag", "published", "whole record", 0.782, 0.677, 0.874, 0.828)


def test_table2_scores_the_saved_ensemble_apart_from_the_seeds():
    scores = dict.fromkeys(["accuracy", "macro_f1", "weighted_f1"], (0.5, 0.7, 0.9))
    more = ["n_test", "n_patients", "n_seen", "accuracy_seen", "accuracy_unseen", "declined"]
    more += ["top5", "recall_at_5"]
    metrics = pl.DataFrame(
        {"dataset": "d", "key": "m", "method": "M", "seed": [0, 1, None], **scores}
    ).with_columns(**dict.fromkeys([*more, "n_effective"], 10))
    table = table2(metrics, "m")
    assert table.columns == ["dataset", "method", *scores, "ci_low", "ci_high", *more]
    assert table.select("method", "accuracy").rows() == [
        ("M", 0.6),
        ("Saved model: the 2-seed ensemble of M", 0.9),
    ]


def test_names_come_back_from_a_table_as_they_went_in(tmp_path):
    table = pl.DataFrame({"disease": ["007", "=1+1", "NA"], "dataset": "2024", "train": [1, 2, 3]})
    save_table(tmp_path / "t.csv", table)
    assert load_table(tmp_path / "t.csv").equals(table)


def test_latex_keeps_text_as_text():
    names = [r"50% \input{x} & $y_1$", "[rare]", "007"]
    lines = as_latex(pl.DataFrame({"macro_f1": names, "n": [0.12345, None, 1.0]})).splitlines()
    assert [" ".join(line.split()) for line in lines[2:-2]] == [
        r"macro\_f1 & n \\",
        r"\midrule",
        r"50\% \textbackslash{}input\{x\} \& \$y\_1\$ & 0.123 \\",
        r"{[}rare] & \\",
        r"007 & 1.000 \\",
    ]
