import pytest

from labelsieve import pipeline
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_source
from labelsieve.review.corrections import Corrections, Decision
from labelsieve.review.opening import open_review


@pytest.fixture(scope="session")
def opened():
    """Opens a review, and decides on some rows: {row: label}, with None to drop one."""

    def open_and_decide(path, known=None, decide=(), label="label", kind="auto", **options):
        def reopened(corrections):
            return open_review(read_source(path, label, TableOptions(**options)), corrections, kind, pipeline.run)

        review = reopened(known.corrections if known else Corrections())
        new = [Decision(**vars(review.items.item(row)), label=one, round=1) for row, one in dict(decide).items()]
        stored = review.corrections.model_copy(update={"decisions": review.corrections.decisions + new})
        return reopened(Corrections.read(stored.model_dump_json(), "It"))

    return open_and_decide
