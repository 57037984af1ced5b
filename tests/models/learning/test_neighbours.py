import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve.learning.neighbours import exact, mutual, searches

SHAPES = {
    "smooth": lambda rng, size: rng.normal(size=size),
    "on a grid, full of ties": lambda rng, size: rng.integers(4, size=size) / 3,
    "all the same": lambda rng, size: np.zeros(size),
    "closer than float32 can tell": lambda rng, size: rng.integers(2, size=size) + rng.normal(0, 1e-9, size),
    "squeezed by one outlier": lambda rng, size: np.vstack([np.ones(size[1]), rng.uniform(0, 1e-30, size)[1:]]),
}


def by_definition(points, members, count):
    squares = np.square(points[members] - points[:, None]).sum(axis=2)
    return members[np.argsort(squares, axis=1, kind="stable")[:, :count]]


@pytest.mark.parametrize("search", ["tree", "pruned products", "all products"])
@pytest.mark.parametrize("shape", SHAPES)
@given(st.integers(1, 150), st.sampled_from([1, 2, 9, 40]), st.sampled_from([1, 3, 30]), st.integers(0, 99))
def test_every_search_gives_the_answer_of_the_definition(search, shape, rows, columns, count, seed):
    rng = np.random.default_rng(seed)
    points, part_of_row = SHAPES[shape](rng, (rows, columns)), rng.permutation(rows) % 3
    parts = [np.flatnonzero(part_of_row == part) for part in range(min(3, rows))]

    def chosen(self, members, count):
        searched = self._rough[self._copy_of[members]]
        if search == "tree":
            return searches.TreeSearch(self._rough, searched)
        return searches.ProductSearch(self._rough, searched, can_prune=search == "pruned products")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exact.Neighbours, "_quickest_search", chosen)
        for name in ("_FIRST_REACH", "_QUERIES_A_BLOCK", "_POINTS_A_BLOCK"):
            patch.setattr(searches, name, 7)
        patch.setattr(mutual, "_ROWS_A_TILE", 4 * count)
        for members, found in zip(parts, exact.Neighbours(points).in_each(parts, count), strict=True):
            assert found.tolist() == by_definition(points, members, count).tolist()


def test_a_large_table_with_copies_gets_it_too_and_a_row_is_not_its_own_neighbour(monkeypatch):
    monkeypatch.setattr(exact, "_FEWEST_MEMBERS_FOR_A_TREE", 2048)
    points = np.random.default_rng(0).normal(size=(2500, 3)).round(1)
    everyone = by_definition(points, np.arange(len(points)), 5)
    others = [[row for row in nearest if row != own][:4] for own, nearest in enumerate(everyone.tolist())]
    assert exact.nearest_others(points, 4).tolist() == others
