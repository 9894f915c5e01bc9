"""`spkgdiag ask`."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import spkgdiag
from spkgdiag.cli.display import (
    DISCLAIMER,
    UNFAMILIAR,
    diagnosis_lines,
    finding_lines,
    percent,
    show,
)
from spkgdiag.cli.model_options import CacheDir, ConfigFile, Extras, Folder, Symptoms, Text, by_name
from spkgdiag.common.terminal import printable

if TYPE_CHECKING:
    from spkgdiag.diagnosis.answers import Answer

ANSWERS: dict[str, "Answer"] = {
    "y": "yes", "yes": "yes", "n": "no", "no": "no", "s": "skip", "skip": "skip", "": "skip",
}  # fmt: skip


def ask(
    model: Folder,
    text: Text = None,
    symptoms: Symptoms = None,
    extras: Extras = None,
    max_questions: Annotated[int, typer.Option(min=0, help="Stop after so many.")] = 20,
    cache_dir: CacheDir = Path("cache"),
    configfile: ConfigFile = None,
) -> None:
    """Ask the most useful next question, until the diagnosis is sure enough."""
    loaded = spkgdiag.load(model, cache_dir, configfile)
    # Polars has put in a handler under which a prompt would go on waiting after Ctrl-C.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    if text is None and not symptoms:
        text = _prompt("What is the complaint? (Enter for none)")
    consultation = loaded.ask(
        text, symptoms=symptoms, extras=by_name(extras), max_questions=max_questions
    )
    show(*finding_lines(consultation.opening), *consultation.notes)
    if text and not consultation.opening:
        show("No symptom was recognised in that, so the questions start from nothing.")
    while consultation.question and (answer := _answer(consultation.question)):
        consultation.answer(answer)
        likeliest = consultation.diagnoses[0]
        show(f"  Likeliest so far: {likeliest.disease}, {percent(likeliest.probability)}")
    if consultation.has_a_symptom:
        warning = [UNFAMILIAR] * consultation.unfamiliar
        show("", *warning, *diagnosis_lines(consultation.diagnoses), DISCLAIMER)
    else:
        show("", "No diagnosis: no symptom that the model knows is present.")


def _answer(symptom: str) -> "Answer | None":
    """None when the person quits, or the input ends."""
    while (typed := _prompt(f"{symptom}? [yes/no/skip/quit]")) is not None:
        word = typed.lower().rstrip(".!")
        if word in ANSWERS or word in ("q", "quit"):
            return ANSWERS.get(word)
        show("Answer yes, no, skip or quit. The first letter is enough.")
    return None


def _prompt(question: str) -> str | None:
    try:
        return input(f"{printable(question)} ").strip()
    except EOFError:
        return None
