import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.records.splits import cross_validation_folds, split_by_class, split_by_time

PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 25)), min_size=1, max_size=60)


@given(PAIRS, st.floats(0.05, 0.95), st.integers(0, 9))
def test_groups_stay_whole_and_every_class_is_trained_on(pairs, fraction, seed):
    labels, groups = np.array(pairs).T
    training = split_by_class(labels, groups, fraction, seed)
    assert set(groups[training]).isdisjoint(groups[~training])
    assert set(labels[training]) == set(labels)
    assert (split_by_class(9 - labels, groups, fraction, seed) == training).all()


def test_each_class_gives_its_share_and_the_seed_chooses_which():
    labels = np.repeat(["a", "b", "c"], [100, 50, 1])
    first, second = (split_by_class(labels, np.arange(151), 0.2, seed) for seed in (0, 1))
    assert labels[~first].tolist() == ["a"] * 20 + ["b"] * 10
    assert (first != second).any()


@pytest.mark.parametrize("seed", range(5))
def test_big_groups_still_come_near_the_fraction(seed):
    groups = np.repeat(np.arange(100), np.tile([60, 30, 14, 10, 6], 20))
    training = split_by_class(groups // 5, groups, 0.2, seed)
    assert 1 - training.mean() == pytest.approx(0.2, abs=0.01)
    assert len(set(groups[~training] // 5)) == 20


@given(PAIRS)
def test_only_groups_first_seen_after_every_training_group_are_tested(pairs):
    dates, groups = np.array(pairs).T
    training = split_by_time(dates, groups, 0.2)
    assert set(groups[training]).isdisjoint(groups[~training])
    cut_off = max(dates[groups == group].min() for group in groups[training])
    assert (dates[~training] > cut_off).all()


@given(PAIRS, st.integers(2, 5))
def test_folds_keep_groups_whole_and_none_is_needlessly_empty(pairs, count):
    labels, groups = np.array(pairs).T
    folds = cross_validation_folds(labels, groups, count, seed=0)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(min(count, len(set(groups)))))


def test_folds_share_each_class_evenly():
    labels = np.repeat([0, 1, 2], [50, 10, 2])
    folds = cross_validation_folds(labels, np.arange(62), 5, seed=0)
    assert np.bincount(folds[labels == 0]).tolist() == [10] * 5
    assert np.bincount(folds[labels == 1]).tolist() == [2] * 5
    assert len(set(folds[labels == 2])) == 2
