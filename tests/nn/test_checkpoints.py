from dataclasses import replace

import numpy as np
import pytest

from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.trainer import Trainer
from tests.cohorts import CONFIG, random_cohort


class PreemptedError(Exception):
    pass


def train(recipe, checkpoints=None):
    cohort = random_cohort(0, patients=60)
    graph = replace(cohort, vectors=cohort.vectors.astype(np.float32)).graph(cohort.training)
    labels = np.arange(cohort.training.sum()) % 3
    if recipe.identity:
        graph = replace(graph, tokens=graph.centres.symptoms, folds=np.arange(len(labels)) % 5)
    short = replace(recipe, epochs=4, batch_size=len(labels))
    return Ensemble.train(graph, labels, short, [0, 1], "cpu", checkpoints=checkpoints).stacks


def count_steps(monkeypatch, allowed=np.inf):
    step, taken = Trainer.step, []

    def counted(*arguments):
        if len(taken) == allowed:
            raise PreemptedError
        taken.append(step(*arguments))

    monkeypatch.setattr(Trainer, "step", counted)
    return taken


@pytest.mark.parametrize(("name", "done", "left"), [("paper", 3, 1), ("tuned", 6, 2)])
def test_resumed_training_ends_with_the_same_weights(tmp_path, monkeypatch, name, done, left):
    recipe = getattr(CONFIG.recipes, name)
    expected = train(recipe)
    with monkeypatch.context() as patch:
        count_steps(patch, allowed=done)
        with pytest.raises(PreemptedError):
            train(recipe, Checkpoints(tmp_path, 0))
    taken = count_steps(monkeypatch)
    np.testing.assert_equal(train(recipe, Checkpoints(tmp_path, 0)), expected)
    assert len(taken) == left


def test_a_damaged_checkpoint_is_ignored_and_a_short_job_saves_none(tmp_path):
    expected = train(CONFIG.recipes.paper, Checkpoints(tmp_path, 60))
    assert not list(tmp_path.iterdir())
    (tmp_path / "seed_0.npz").write_bytes(b"PK")
    np.testing.assert_equal(train(CONFIG.recipes.paper, Checkpoints(tmp_path, 60)), expected)
