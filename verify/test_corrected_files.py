"""Decisions are written into real and troublesome files, and the files are read again."""

import pytest

from benchmarks.common import data_folder
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_source
from labelsieve.review.corrections import Corrections, Decision
from labelsieve.review.downloads import download_of
from labelsieve.review.opening import Review, open_review
from verify.test_real_files import FILES
from verify.test_troublesome_files import TABLES

CASES = [(f"raw/{name}", label, "numbers") for name, (label, _) in FILES.items()]
CASES += [
    (f"troublesome/{name}", label, "numbers" if verb == "filter" else "classes")
    for name, (verb, label, _, _) in TABLES.items()
]


@pytest.mark.parametrize(("name", "label", "kind"), CASES)
def test_only_the_decided_cell_and_row_change(name, label, kind, tmp_path):
    def opened(path, corrections):
        return open_review(read_source(path, label, TableOptions()), corrections, kind, None)

    first = opened(data_folder() / "data" / name, Corrections())
    labels, contents = list(first.items.labels), first.items.contents.tolist()
    labels[14] = next(one for one in reversed(labels) if one and one != labels[14])
    made = [Decision(**vars(first.items.item(row)), label=one, round=1) for row, one in ((14, labels[14]), (9, None))]
    corrections = first.corrections.model_copy(update={"decisions": made})
    (tmp_path / "out").write_bytes(download_of(Review(first.items, corrections), values_alone=False)[1])

    after = opened(tmp_path / "out", corrections)
    del labels[9], contents[9]
    assert (list(after.items.labels), after.items.contents.tolist(), after.changes) == (labels, contents, {})
