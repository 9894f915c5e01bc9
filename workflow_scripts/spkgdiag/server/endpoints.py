"""The API, as a table that both the routes and the OpenAPI description are made from."""

from dataclasses import dataclass
from typing import Any

from spkgdiag.diagnosis.answers import Prediction, Reading
from spkgdiag.diagnosis.patient import Patient
from spkgdiag.server.messages import (
    Health,
    Interview,
    Interviewee,
    ModelDescription,
    NoOptions,
    PredictOptions,
    Text,
)


@dataclass(frozen=True)
class Endpoint:
    name: str
    summary: str
    gives: Any
    takes: Any = None
    """The type of its body. With none, it is a GET."""
    options: type[NoOptions] = NoOptions
    """Its query's."""
    is_public: bool = False

    @property
    def method(self) -> str:
        return "POST" if self.takes else "GET"


ENDPOINTS = (
    Endpoint(
        "predict",
        "Rank the diagnoses of one patient, or of each in a list",
        Prediction | list[Prediction],
        Patient | list[Patient],
        PredictOptions,
    ),
    Endpoint("ask", "Choose the next question, given the answers so far", Interview, Interviewee),
    Endpoint("read", "Mark a text's findings, and what is cut as the verdict", Reading, Text),
    Endpoint("model", "Describe the model", ModelDescription),
    Endpoint("health", "Say that the server is up", Health, is_public=True),
)
