"""Sets of tags, judged by the rows' features and by which tags go together."""

from itertools import compress

import numpy as np

from labelsieve.api.requests import DetectRequest
from labelsieve.api.results import Detection, Result, SourceSummary, TagProblem
from labelsieve.arrays import Array, Indexes, Mask
from labelsieve.cache import cached_predictions
from labelsieve.context import Context
from labelsieve.data.dataset import Dataset
from labelsieve.data.keys import Keys
from labelsieve.data.tag_labels import TagLabels, read_tag_labels
from labelsieve.decide.cuts import Cut
from labelsieve.decide.self_test import Planting
from labelsieve.decide.sources import summaries
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve.learning.calendar import with_calendar
from labelsieve.learning.features import groups_with_sources, matrix_of
from labelsieve.limits import Limits
from labelsieve.tasks.tags.judgement import FEWEST_USES, TagJudgement, predict_tags
from labelsieve.tasks.task import Task

_FEWEST_ROWS = 2 * FEWEST_USES
# Beside a doubtful row's likeliest problem, others are listed from this chance.
_LISTED_ABOVE = 0.2


class TagTask(Task[DetectRequest, TagLabels, TagJudgement, Detection]):
    @staticmethod
    def read_labels(request: DetectRequest, limits: Limits) -> TagLabels:
        for name in ("probabilities", "classes", "items", "confirmed"):
            if getattr(request, name) is not None:
                raise InputError(
                    f"{name} is set beside lists of tags, which take none; send features, texts or images."
                )
        if isinstance(request.model, ImageModel):
            request.model.require_backbone()
        return read_tag_labels(request.labels, limits)

    def __init__(self, request: DetectRequest, dataset: Dataset[TagLabels], context: Context) -> None:
        self.dataset, self.labels, self._cache = dataset, dataset.labels.has[dataset.judged], context.cache
        if len(self.labels) < _FEWEST_ROWS:
            raise InputError(
                f"labels has {len(self.labels)} usable rows; at least {_FEWEST_ROWS} are needed to learn from."
            )
        self._table = with_calendar(matrix_of(dataset))

    def judge(self, labels: Array) -> TagJudgement:
        table, groups = self._table, groups_with_sources(self.dataset)
        inputs = "tags", *table.identity, labels, groups
        predictions, cached = cached_predictions(self._cache, inputs, lambda: predict_tags(table, labels, groups))
        return TagJudgement.of(predictions, labels, cached=cached)

    def planting(self, judgement: TagJudgement) -> Planting:
        """One tag is lost or added, each half of the time."""

        def plant(rows: Indexes, wanted_sizes: Indexes, rng: np.random.Generator) -> tuple[Mask, Indexes]:
            labels, is_lost = self.labels.copy(), rng.random((len(rows), 1)) < 0.5
            if labels.size:
                labels[rows, ((labels[rows] == is_lost) + rng.random(labels[rows].shape)).argmax(axis=1)] ^= True
            return labels, wanted_sizes

        return Planting(candidates=~judgement.flagged, sizes=np.ones(1), plant=plant)

    def sources(self, judgement: TagJudgement, sources: Keys) -> list[SourceSummary]:
        tags = self.dataset.labels.tags

        def describe(rows: Indexes) -> tuple[float, str | None, None]:
            skill, chances, has = 1 - judgement.probability[rows].mean(), judgement.by_tag[rows], self.labels[rows]
            counts = np.array([(chances * ~has).sum(axis=0), (chances * has).sum(axis=0)])
            if counts.max(initial=0) < max(FEWEST_USES, counts.sum() / 3):
                return skill, None, None
            is_extra, tag = divmod(int(counts.argmax()), len(tags))
            return skill, f"often {'adds' if is_extra else 'leaves out'} {str(tags[tag])!r}", None

        return summaries(judgement, sources, describe)

    def method(self, cut: Cut) -> str:
        return cut.name

    def result(self, shared: Result, judgement: TagJudgement, flagged: Mask) -> Detection:
        tags, spread, by_tag = self.dataset.labels.tags, self.dataset.spread, judgement.by_tag
        worst = by_tag.max(axis=1, initial=0)
        is_doubtful = shared.doubtful[self.dataset.judged]
        is_changed = is_doubtful[:, None] & (by_tag == worst[:, None])
        is_changed &= is_changed.cumsum(axis=1) == 1
        rows, columns = np.nonzero(is_changed | (is_doubtful[:, None] & (by_tag > _LISTED_ABOVE)))
        order, indexes = np.lexsort((-by_tag[rows, columns], rows)), np.flatnonzero(self.dataset.judged).tolist()
        suggested = np.fromiter((list(compress(tags, has)) for has in self.labels ^ is_changed), object, len(by_tag))
        return Detection(
            **vars(shared),
            flagged=spread(flagged),
            suggested=spread(suggested),
            likelihood=spread(np.where(is_doubtful, worst, 1 - judgement.probability)),
            classes=tags,
            confusion=np.zeros(0, dtype=np.intp),
            histogram=np.zeros(0, dtype=np.intp),
            conflicts=[],
            copies=[],
            tags=[
                TagProblem(
                    indexes[row], tags[tag], "extra" if self.labels[row, tag] else "missing", float(by_tag[row, tag])
                )
                for row, tag in zip(rows[order], columns[order], strict=True)
            ],
        )
