import numpy as np

from labelsieve.tasks.numbers.auto.levels import with_levels_spared

BULK = np.arange(100.0)


def spared(suspects, is_explained=False):
    labels = np.r_[BULK, suspects]
    probability = np.where(np.arange(len(labels)) < len(BULK), 0.01, 0.6)
    return with_levels_spared(probability, labels, np.full(len(labels), is_explained))[len(BULK) :]


def test_several_repeated_values_that_stand_apart_are_likelier_levels_than_errors():
    assert spared(np.repeat([300, 450, 700, 900], 6)).max() < 0.3


def test_one_default_or_slips_or_a_rounded_tail_or_single_values_stay_suspect():
    assert (spared(np.repeat(300, 24)) == 0.6).all()
    assert (spared(np.repeat([300, 450, 700, 900], 6), is_explained=True) == 0.6).all()
    assert (spared(np.repeat([300, 301, 302, 303], 6)) == 0.6).all()
    assert (spared(np.arange(300, 900, 25)) == 0.6).all()
