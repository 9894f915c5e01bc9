import random
from functools import partial

import pytest

from spkgdiag.workflow import config

SYMPTOMS = {
    "Flu": ["a cough", "a fever", "chills", "a sore throat"],
    "Gastritis": ["nausea", "vomiting", "bloating", "heartburn"],
    "Migraine": ["a headache", "dizziness", "blurred vision", "nausea"],
}
LABELS = list(SYMPTOMS) * 30
_draw = partial(random.Random(0).sample, k=2)
TEXTS = ["I have {} and {}".format(*_draw(SYMPTOMS[label])) for label in LABELS]


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path, tmp_path_factory, tiny_encoder):
    """The default config, but for an encoder that needs no download."""
    own = {"embedding": {"model": tiny_encoder}, "cache_dir": tmp_path_factory.getbasetemp() / "c"}
    defaults = config.merged(config._defaults(), own)
    monkeypatch.setattr(config, "_defaults", lambda: defaults)
    monkeypatch.chdir(tmp_path)
