import numpy as np
import pytest

from labelsieve.learning.duplicates import copy_groups
from labelsieve.learning.matrix import FeatureMatrix


@pytest.mark.parametrize("rows", [500, 4000])
def test_near_copies_share_a_group_in_a_table_of_any_size(rows):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 12))
    points[-20:] = points[:20] + rng.normal(0, 0.005, (20, 12))
    groups = copy_groups(FeatureMatrix.of_numbers(points), with_near_copies=True)
    assert (groups[:20] == groups[-20:]).all() and len(set(groups)) == rows - 20
