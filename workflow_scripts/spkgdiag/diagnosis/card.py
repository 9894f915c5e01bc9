"""The model card."""

from spkgdiag.diagnosis.model import Model

About = dict[str, str | int | float]


def model_card(model: Model, about: About) -> str:
    classifier, llm = model.classifier, model.preprocessor.settings.in_use().llm
    patients, coverage = len(classifier.patients.table), model.calibration.coverage
    held = f"the findings and diagnoses of all {patients:,} training patients"
    rough = ""
    if (labelled := len(classifier.patients.labelled)) < patients:
        held = f"the findings of {patients:,} training patients and the diagnoses of {labelled:,}"
    if classifier.guessers:
        rough = (
            f"\nOnly {labelled:,} of those had a diagnosis, and the fewer, the rougher both are."
            "\nWhat it guessed of the others is neither stored nor shown."
        )
    sends = "Using it sends nothing off the machine"
    if llm:
        sends += ", unless `--configfile` names a chat model. It needs one to read new text"
    scores = "It was trained on all of its records, so no test set has measured its accuracy."
    if "accuracy" in about:
        scores = (
            f"On {about['n_test']:,} test records its accuracy was {about['accuracy']:.3f} and its "
            f"macro-F1 {about['macro_f1']:.3f}."
        )
    if "declined" in about:  # Format 3 lacks it.
        scores += f"\nIt declined {about['declined']:.1%} of them, and those count as wrong."
    return f"""\
# Model card: {about["dataset"]}

{about["method"]}, as {about["saved"]}. It is research software, not a medical device.

    spkgdiag predict THIS_FOLDER --text "..."
    spkgdiag ask THIS_FOLDER
    spkgdiag serve THIS_FOLDER

## Privacy

**This folder holds {held}**, and
`predict` shows those of the most similar. It holds no id, quote or key. Guard it like the records.
{sends}.

## Evidence

It tells {len(classifier.classes):,} diseases apart by {len(classifier.tokens.symptoms):,} symptoms.
{scores}

Its probabilities and its {coverage:.0%} conformal sets come from held-out training records.{rough}

## Limits

- Whenever it answers, it names one of those diseases, even for a patient who has another, or none.
  It marks patients who are unlike those in training as unfamiliar, but misses many.
- The figures hold for patients like those it was trained on, recorded in the same way. They say
  nothing of other hospitals, or of subgroups. `spkgdiag evaluate` measures those.
- A reason says what moved the model, not what causes the disease.
"""
