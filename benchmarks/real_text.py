"""The offline extractor and the verdict cut on real English and Vietnamese text.

python benchmarks/real_text.py [--shared DIR]

Each figure is of the part of a sample that the rules were not developed on.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import polars as pl
from tabulate import tabulate

from samples import SHARED, Findings, overlap_scores, read_conll, read_lines, status_of
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.new_files import read_unlabelled
from spkgdiag.records.schema import record_table

Row = tuple[str, str]

PREPROCESSOR = Preprocessor(ExtractionSettings("offline", None))
"""It knows no class, as where the labels are codes."""
PLAN = (
    r"assessment|my impression|your diagnosis|my plan|i think you have|refer you"
    r"|(?:na|to|'ll|will) (?:go ahead and )?(?:prescribe|start you on|put you on)"
)
HISTORY = "Patient: I feel unwell.\nDoctor: Any fever?\nPatient: Yes, and a cough."
VERDICTS = (
    "Doctor: You might be having {}.",
    "Doctor: This could probably be {}.",
    "Doctor: In that case, you have {}.\nPatient: Is {} serious?\nDoctor: Do you live alone?",
    "Doctor: {}, I would say.\nPatient: So it is {}.",
    "Doctor: I believe it's {}. Do you have any questions?\nPatient: No.",
)


def records_of(texts: Sequence[str]) -> pl.DataFrame:
    return record_table({"id": str(number), "text": text} for number, text in enumerate(texts))


def found_in(texts: Sequence[str]) -> list[Findings]:
    return PREPROCESSOR.extract(records_of(texts), Path()).to_list()


def as_trained(texts: Sequence[str]) -> pl.DataFrame:
    return PREPROCESSOR.transform(records_of(texts), Path())


def present(findings: Findings) -> set[str]:
    return {found["symptom"] for found in findings if found["status"] == "present"}


def extraction(shared: Path) -> Iterator[Row]:
    cases = read_lines(shared / "faults/wordings.jsonl")
    found = found_in([case["text"] for case in cases])
    right = sum(
        status_of(c["symptom"], f) == c["expected"] for c, f in zip(cases, found, strict=True)
    )
    yield "wordings.jsonl, all of it", f"{right} of {len(cases)}"
    for name, part in (("psytar", slice(1, None, 2)), ("vimedner", slice(3, None, 4))):
        sentences = read_conll(shared / f"samples/{name}.conll")[part]
        found = found_in([sentence.text for sentence in sentences])
        for title, places in (("", None), (", a quote's first place only", 1)):
            scores = overlap_scores(sentences, found, places)
            yield name + title, ", ".join(f"{key} {score:.3f}" for key, score in scores.items())
    texts = read_unlabelled(shared / "samples/ktas.csv", "Chief_complain").records["text"]
    found = found_in(texts[1::2].drop_nulls().to_list())
    yield "KTAS complaints with a finding", f"{sum(map(bool, found)) / len(found):.1%}"


def cut(shared: Path) -> Iterator[Row]:
    texts = [row["text"] for row in read_lines(shared / "samples/interviews.jsonl")[1::2]]
    read = as_trained(texts)
    pairs = zip(found_in(texts), read["findings"].to_list(), strict=True)
    counts = [(len(present(whole) & present(kept)), len(present(whole))) for whole, kept in pairs]
    yield (
        "interviews: present symptoms kept",
        f"{sum(k for k, _ in counts) / sum(n for _, n in counts):.1%}",
    )
    halved = sum(2 * kept <= whole for kept, whole in counts if whole)
    yield "interviews that lose half of them", f"{halved} of {len(texts)}"
    halved = len(read.filter(pl.col("characters_cut") > pl.col("text").str.len_chars()))
    yield "interviews that lose half their text", f"{halved} of {len(texts)}"
    visits = read_lines(shared / "samples/aci_bench.jsonl")[1::2]
    for title, words in (("announce their plan", PLAN), ("mention a prescription", "prescri")):
        texts = [visit["text"] for visit in visits if re.search(words, visit["text"])]
        left = as_trained(texts)["text"].str.contains(words).sum()
        yield f"ACI-Bench visits that still {title}", f"{left} of {len(texts)}"
    records = read_benchmark("synthetic", [shared / "benchmarks/synthetic/goal_set.p"])
    told = product(VERDICTS, sorted(set(records["label"])))
    texts = [f"{HISTORY}\n{verdict.replace('{}', disease)}" for verdict, disease in told]
    left = (as_trained(texts)["text"] != HISTORY).sum()
    yield "invented verdicts that leave any trace", f"{left} of {len(texts)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED)
    shared = parser.parse_args().shared
    print(tabulate([*extraction(shared), *cut(shared)]))


if __name__ == "__main__":
    main()
