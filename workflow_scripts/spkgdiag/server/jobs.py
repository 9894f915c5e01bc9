"""What a worker does with its model: the calls that the commands make."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec import Raw
from msgspec.json import encode

import spkgdiag
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.answers import Diagnosis, Prediction, Reading
from spkgdiag.diagnosis.card import model_card
from spkgdiag.diagnosis.folder import load_about
from spkgdiag.diagnosis.patient import Patient
from spkgdiag.inquiry.questions import nameable
from spkgdiag.server import limits
from spkgdiag.server.messages import (
    Interview,
    Interviewee,
    ModelDescription,
    PredictOptions,
    Text,
)

NO_SYMPTOM = "No symptom that the model knows is present."


class Jobs:
    def __init__(self, folder: Path, cache_dir: Path, configfile: Path | None) -> None:
        self._model = replace(spkgdiag.load(folder, cache_dir, configfile), may_store=False)
        self._about = load_about(folder)
        self._warm_up()

    def predict(self, patient: Patient, options: PredictOptions) -> Prediction:
        if patient.text is None and patient.symptoms is None:
            raise InputError("Give the patient's text or symptoms.")
        return next(self._model.predict_patients([patient], options.reasons, options.top))

    def predict_batch(self, patients: list[Patient], options: PredictOptions) -> list[Raw]:
        """As in a file, a patient without an id has their number, and an empty one is no error."""
        diseases = len(self._model.classifier.patients.diseases)
        if len(patients) * min(options.top or diseases, diseases) > limits.DIAGNOSES:
            raise InputError(
                f"An answer may list {limits.DIAGNOSES:,} diagnoses, so send fewer patients or ask "
                "for the likeliest with ?top=10."
            )
        for number, patient in enumerate(patients, 1):
            patient.id = number if patient.id is None else patient.id
        predictions = self._model.predict_patients(patients, options.reasons, options.top)
        return [Raw(encode(prediction)) for prediction in predictions]  # Far smaller than objects.

    def ask(self, patient: Interviewee) -> Interview:
        so_far = self._model.ask(
            patient.text,
            symptoms=patient.symptoms,
            extras=patient.extras,
            corrections=patient.corrections,
            answers=patient.answers,
            max_questions=patient.max_questions,
        )
        verdict: tuple[list[Diagnosis], str | None, bool] = [], NO_SYMPTOM, False
        if so_far.has_a_symptom:
            verdict = so_far.diagnoses, None, so_far.unfamiliar
        return Interview(so_far.question, *verdict, so_far.opening, so_far.notes)

    def read(self, given: Text) -> Reading:
        return self._model.reading(given.text)

    def describe(self) -> ModelDescription:
        model, symptoms = self._model, self._model.classifier.tokens.symptoms
        offered = nameable(model.classifier, np.arange(len(symptoms)), model.preprocessor.mined)
        return ModelDescription(
            name=str(self._about["dataset"]),
            diseases=model.classifier.patients.diseases,
            symptoms=list(compress(symptoms, offered)),
            extras=model.inputs.extras.described(),
            sends_text=model.may_send and model.preprocessor.calls_service,
            card=model_card(model, self._about),
        )

    def _warm_up(self) -> None:
        """Much is loaded at first use, and no client should wait for that."""
        model = self._model
        model.predict(symptoms=dict.fromkeys(model.classifier.tokens.symptoms[:1], "present"))
        model.ask()
        if not model.preprocessor.calls_service:
            model.reading("Patient: A cough.\nDoctor: It is flu.")
