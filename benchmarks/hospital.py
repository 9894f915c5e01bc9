"""Invented records at a hospital's scale, as free text. The sizes are the paper's largest set's.

python benchmarks/hospital.py FILE.csv [--records 230000] [--distinct 1.0] [--seed 0]
"""

import argparse
import csv
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

RECORDS, TERMS, CLASSES = 230_000, 36_588, 10
TERMS_A_RECORD = 5
LIFT = 12
"""Each term has a class, in which it is this much likelier than in the others."""
DISTINCT = {"few": 1.0, "many": 0.1}
"""By how many repeats there are: the share of records whose terms are drawn, and not copied."""

SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
SENTENCES = ("I have {}.", "{} since Monday.", "The patient reports {}.", "Came in with {}.")


@dataclass(frozen=True)
class Hospital:
    terms: sp.csr_array
    """Records by terms. The chance of a term falls with its number, by Zipf's law."""
    labels: NDArray[np.int64]

    @classmethod
    def draw(cls, records: int = RECORDS, distinct: float = 1, seed: int = 0) -> "Hospital":
        rng, drawn = np.random.default_rng(seed), round(records * distinct)
        homes, labels = rng.integers(CLASSES, size=TERMS), rng.integers(CLASSES, size=drawn)
        owners = np.repeat(np.arange(drawn), 1 + rng.poisson(TERMS_A_RECORD - 1, drawn))
        terms = np.empty_like(owners)
        for label in range(CLASSES):
            weights = np.where(homes == label, LIFT, 1) / np.arange(1, TERMS + 1)
            own = labels[owners] == label
            terms[own] = rng.choice(TERMS, own.sum(), p=weights / weights.sum())
        sets = sp.csr_array((np.ones(len(terms), bool), (owners, terms)), (drawn, TERMS))
        order = rng.permutation(np.append(np.arange(drawn), rng.choice(drawn, records - drawn)))
        return cls(sets[order].astype(np.float32), labels[order])

    def write(self, path: Path, seed: int = 0) -> None:
        rng, names = np.random.default_rng(seed), term_names()
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(["text", "label"])
            for label, (start, end) in zip(self.labels, pairwise(self.terms.indptr), strict=True):
                *others, last = (names[t] for t in rng.permutation(self.terms.indices[start:end]))
                listed = f"{', '.join(others)} and {last}" if others else last
                sentence = SENTENCES[rng.integers(len(SENTENCES))].format(listed)
                table.writerow([sentence, f"class {label}"])


def term_names() -> list[str]:
    """One or two made-up words each, out of a stock that they share."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(SYLLABLES, rng.integers(2, 4))) for _ in range(TERMS // 2)]
    names: dict[str, None] = {}
    while len(names) < TERMS:
        chosen = rng.integers(len(words), size=1 + (rng.random() < 0.7))
        names[" ".join(words[number] for number in chosen)] = None
    return list(names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--records", type=int, default=RECORDS)
    parser.add_argument("--distinct", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    Hospital.draw(options.records, options.distinct, options.seed).write(options.file, options.seed)


if __name__ == "__main__":
    main()
