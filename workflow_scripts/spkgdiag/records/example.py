"""Simulated English consultations, for trying the pipeline.

The figures in the tables beside this file are invented, and say nothing about medicine.
"""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from random import Random

from spkgdiag.common.files import writing

RETURN_VISITS = 0.35
FIRST_DAY = date(2024, 1, 1)
MEASURED = 0.6
CHILDREN = 0.3
DOUBT = 0.06
ASIDES = 0.25
LATE_TURNS = 0.5

Row = dict[str, str]


def write_example(path: Path, records: int = 400, seed: int = 0) -> None:
    lines = [json.dumps(record) + "\n" for record in _records(records, Random(seed))]
    with writing(path) as draft:
        draft.write_text("".join(lines), encoding="utf-8")


def _records(count: int, rng: Random) -> Iterator[dict[str, object]]:
    symptoms, diseases = _table("example_symptoms.tsv"), _table("example_diseases.tsv")
    lines = {row["use"]: row["wordings"] for row in _table("example_lines.tsv")}
    patient = None
    for number in range(1, count + 1):
        if patient and rng.random() < RETURN_VISITS:
            patient = patient.returning(rng, diseases)
        else:
            age = rng.randint(1, 12) if rng.random() < CHILDREN else rng.randint(16, 88)
            day = FIRST_DAY + timedelta(rng.randrange(365))
            patient = _Patient(f"patient-{number:04}", age, day, rng.choice(diseases))
        turns = _Consultation(rng, lines, patient.age <= 12).turns(patient.disease, symptoms)
        yield {
            "id": f"visit-{number:04}",
            "patient": patient.id,
            "date": patient.day.isoformat(),
            "label": patient.disease["label"],
            "age": patient.age,
            **patient.vital_signs(rng),
            "text": "\n".join(turns),
            "simulated": True,
        }


@dataclass(frozen=True)
class _Patient:
    id: str
    age: int
    day: date
    disease: Row

    def returning(self, rng: Random, diseases: list[Row]) -> "_Patient":
        recurs = rng.random() < float(self.disease["recurs"])
        disease = self.disease if recurs else rng.choice(diseases)
        return replace(self, day=self.day + timedelta(rng.randint(7, 120)), disease=disease)

    def vital_signs(self, rng: Random) -> dict[str, int | None]:
        pulse = rng.gauss(float(self.disease["pulse"]) + 15 * (self.age <= 12), 9)
        saturation = min(rng.gauss(float(self.disease["saturation"]), 1.6), 100)
        signs = {"pulse": round(pulse), "saturation": round(saturation)}
        return {name: value if rng.random() < MEASURED else None for name, value in signs.items()}


@dataclass(frozen=True)
class _Consultation:
    rng: Random
    lines: dict[str, str]
    child: bool

    def turns(self, disease: Row, symptoms: list[Row]) -> Iterator[str]:
        rng = self.rng
        chances = [float(symptom[disease["label"]]) for symptom in symptoms]
        present = [s for s, chance in zip(symptoms, chances, strict=True) if rng.random() < chance]
        present = present or rng.choices(symptoms, chances)
        told = rng.sample(present, min(len(present), rng.randint(1, 3)))
        rest = [symptom for symptom in symptoms if symptom not in told]
        # A doctor asks more often about what turns out to be there.
        asked = sorted(rest, key=lambda symptom: rng.random() - 0.45 * (symptom in present))
        yield self._doctor("greeting")
        yield self._patient("complaint", told) + self._aside([s for s in rest if s not in present])
        for symptom in asked[: rng.randint(4, 7)]:
            yield self._doctor("question", symptom=self._pick(symptom["asked"]))
            answer = "yes" if symptom in present else "no"
            yield self._patient("unsure" if rng.random() < DOUBT else answer, [symptom])
        yield from self._ending(disease)

    def _ending(self, disease: Row) -> Iterator[str]:
        name, advice = self._pick(disease["names"]), self._pick(disease["advice"])
        yield f"{self._doctor('verdict', disease=name)} {advice}"
        if self.rng.random() < LATE_TURNS:
            yield self._patient("reaction", [], disease=name)
            yield self._doctor("farewell", disease=name)

    def _aside(self, absent: list[Row]) -> str:
        """A symptom that is denied, past or someone else's."""
        if not absent or self.rng.random() >= ASIDES:
            return ""
        symptom = self.rng.choice(absent)
        told, asked = self._pick(symptom["told"]), self._pick(symptom["asked"])
        return " " + self._say("aside", symptom=told, bare=asked)

    def _doctor(self, use: str, **slots: str) -> str:
        return f"Doctor: {self._say(use, **slots)}"

    def _patient(self, use: str, symptoms: list[Row], **slots: str) -> str:
        words = [self._pick(symptom["told"]) for symptom in symptoms]
        listed = " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
        said = self._say(use, symptom=listed, since=self._pick(self.lines["since"]), **slots)
        return f"{'Parent' if self.child else 'Patient'}: {said}"

    def _say(self, use: str, **slots: str) -> str:
        wordings = self.lines.get(f"child {use}") if self.child else None
        return self._pick(wordings or self.lines[use]).format(**slots)

    def _pick(self, wordings: str) -> str:
        return self.rng.choice(wordings.split("|"))


def _table(name: str) -> list[Row]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
