from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labelsieve.learning.duplicates import copy_groups
from labelsieve.learning.matrix import FeatureMatrix


@pytest.mark.parametrize("rows", [500, 4000])
def test_near_copies_share_a_group_in_a_table_of_any_size(rows):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 12))
    points[-20:] = points[:20] + rng.normal(0, 0.005, (20, 12))
    groups = copy_groups(FeatureMatrix.of_numbers(points), with_near_copies=True)
    assert (groups[:20] == groups[-20:]).all() and len(set(groups)) == rows - 20


def test_every_fourth_row_does_not_set_the_usual_distance():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(2000, 6))
    points[::4] = 9 + points[::4] / 1000
    points[1::4][:20] = points[2::4][:20] + rng.normal(0, 0.002, (20, 6))
    groups = copy_groups(FeatureMatrix.of_numbers(points), with_near_copies=True)
    assert (groups[1::4][:20] == groups[2::4][:20]).all()


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(200, 1800), st.sampled_from([40, 300]))
def test_near_copies_of_an_embedding_share_a_group_wherever_they_stand(seed, rows, width):
    rng = np.random.default_rng(seed)
    original = rng.permutation(np.r_[np.arange(rows), np.arange(30), [0] * 12])
    points = rng.normal(size=(rows, width))[original] + rng.normal(0, 0.2, (len(original), width))
    groups = copy_groups(replace(FeatureMatrix.of_numbers(points), is_embedding=True), with_near_copies=True)
    assert len(set(groups)) == len(set(zip(groups, original, strict=True))) == rows
