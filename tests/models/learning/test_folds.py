import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labelsieve.learning.folds import assign_folds


@given(st.lists(st.integers(0, 30), min_size=20).filter(lambda groups: len(set(groups)) >= 5), st.integers(0, 99))
def test_a_group_stays_in_one_fold_and_no_fold_is_empty(groups, seed):
    folds = assign_folds(len(groups), 5, seed, np.array(groups))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(5))
