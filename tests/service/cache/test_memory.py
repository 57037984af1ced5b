import numpy as np
import pytest

from labelsieve_service.cache.memory import MemoryCache
from tests.support import samples
from tests.support.answers import with_cache

FEATURES, LABELS, _ = samples.table(60)


def test_the_least_recently_used_entry_makes_room_and_an_oversized_one_is_left_out():
    cache, entry = MemoryCache(20_000), np.zeros(1000)
    cache.write({"old": entry, "used": entry})
    cache.read(["used"])
    cache.write({"new": entry, "huge": np.zeros(10_000)})
    assert [found is not None for found in cache.read(["old", "used", "new", "huge"])] == [False, True, True, False]


@pytest.mark.parametrize(
    ("change", "is_shared"),
    [
        ({}, True),
        ({"top_k": 3}, True),
        ({"parameters": {"h": 20}}, True),
        ({"method": "cdf"}, True),
        ({"seed": 1}, False),
        ({"groups": np.arange(60) % 10}, False),
        ({"labels": LABELS + 1}, False),
        ({"features": FEATURES[::-1]}, False),
    ],
)
def test_both_operations_share_an_entry_until_the_predictions_would_change(change, is_shared):
    cache, request = MemoryCache(2**20), {"features": FEATURES, "labels": LABELS, "method": "ldnf"}
    with_cache(cache, "estimate_noise", **request)
    assert with_cache(cache, "filter_regression", **request | change).cached == is_shared
