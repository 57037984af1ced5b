import numpy as np
import pytest

from labelsieve import parts, pipeline
from labelsieve.api.requests import DetectRequest, FilterRequest
from labelsieve.context import Context
from labelsieve_service.cache.memory import MemoryCache
from tests.support import samples
from tests.support.answers import as_json

FEATURES, LABELS, _ = samples.table(300, wrong=6)
REQUESTS = {
    "auto": FilterRequest(FEATURES, LABELS),
    "ldnf": FilterRequest(FEATURES, LABELS, method="ldnf"),
    "classes": DetectRequest(np.median(LABELS) < LABELS, features=FEATURES),
    "blocks": FilterRequest(*samples.table(1200)[:2]),
    "a sample": DetectRequest(samples.blobs(2000, wrong=20)[1], features=samples.blobs(2000)[0]),
    "reference": FilterRequest(FEATURES, LABELS, reference=np.arange(300) > 9),
}


class Journal(dict):
    hits = 0

    def read(self, keys):
        self.hits += sum(key in self for key in keys)
        return list(map(self.get, keys))

    write = dict.update


@pytest.mark.parametrize("name", REQUESTS)
def test_work_that_goes_on_from_any_part_ends_in_the_same_answer(name, monkeypatch):
    def run(journal, progress=None):
        context = Context(cache=MemoryCache(2**24), parts=journal, progress=progress)
        return as_json(pipeline.run(REQUESTS[name], context))

    monkeypatch.setattr(parts, "_SECONDS_WORTH_KEEPING", -1)
    monkeypatch.setattr("labelsieve.tasks.numbers.auto.blocks.BLOCK_ROWS", 400)
    monkeypatch.setattr("labelsieve.tasks.classes.probe.ROWS_TO_LEARN_FROM", 800)
    told = []
    expected = run(whole := Journal(), lambda stage, done, total: told.append(done / total))
    assert len(whole) > 2 and len(set(told)) > 3 and all(0 <= share <= 1 for share in told)
    for count in (1, len(whole) // 2, len(whole)):
        monkeypatch.setenv("OMP_NUM_THREADS", str(1 + count % 2))
        kept = Journal(list(whole.items())[:count])
        assert run(kept) == expected and kept.hits == count
