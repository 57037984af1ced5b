"""New rows' classes, judged by models that were fitted on reference rows alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from labelsieve.api.results import ClassValue
from labelsieve.arrays import Array, Floats, Indexes, Mask
from labelsieve.cache import cached_arrays
from labelsieve.data.dataset import Dataset
from labelsieve.learning.features import Referenced
from labelsieve.learning.reference import fit_reference, scores_of_new_rows
from labelsieve.store import Cache
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.tasks.classes.judgement import ClassJudgement, judge
from labelsieve.tasks.classes.probe import as_log_probabilities, completeness, shrink_to_uniform
from labelsieve.tasks.classes.signals import Source
from labelsieve.tasks.classes.trees import MOST_CLASSES_TO_BOOST, boosting_for
from labelsieve.threads import single_threaded_blas


class AgainstReference:
    """Every label must be of a class that the reference has."""

    def __init__(self, dataset: Dataset[Any], classes: list[ClassValue], seed: int, cache: Cache) -> None:
        self._set, self._classes, self._seed, self._cache = Referenced.of(dataset), classes, int(seed), cache

    def judge(self, given: Indexes) -> tuple[ClassJudgement, Floats]:
        rows, is_new, count = self._set.rows, self._set.is_new, len(self._classes)
        probabilities, cached, by_content = np.ones((len(given), 1)), False, False
        if count > 1:
            inputs = "class reference", *self._set.identity, given[~is_new], count, self._seed
            with single_threaded_blas:
                model, cached = cached_arrays(self._cache, inputs, lambda: self._fitted(given[~is_new]))
                scores = _stacked(scores_of_new_rows(rows, model))
                of_new = Calibration(model["weights"], model["floors"]).probabilities(scores)
            probabilities, by_content = np.vstack([model["probabilities"], of_new]), bool(model["by_content"])
            shrink_to_uniform(probabilities, completeness(rows.familiar))
            probabilities = self._set.in_order(probabilities)
        source = Source("embeddings" if by_content else "table", rows.cells.values.shape[1])
        judgement = judge(probabilities, given, self._classes, source, cohorts=is_new.astype(np.intp))
        return replace(judgement, cached=cached), probabilities

    def _fitted(self, given: Indexes) -> dict[str, Array]:
        def trusted_by(scores: Floats) -> Mask:
            return ~Calibration.fit(_stacked(scores), given).suspects(_stacked(scores), given)

        rows, count = self._set.rows, len(self._classes)
        boosting = boosting_for(count) if count <= MOST_CLASSES_TO_BOOST else None
        targets, everything = np.eye(count)[given], np.ones(len(given), dtype=bool)
        scores, model = fit_reference(rows, targets, self._set.groups(), self._seed, boosting, trusted_by, everything)
        calibration, accuracy = Calibration.fit(_stacked(scores), given), (scores.argmax(axis=2) == given).mean(axis=1)
        return model | {
            "weights": calibration.weights,
            "floors": calibration.floors,
            "probabilities": calibration.probabilities(_stacked(scores)).astype(np.float32),
            "by_content": np.array(rows.content is not None and accuracy.argmax() == 1),
        }


def _stacked(scores: Floats) -> Floats:
    return np.concatenate([scores, as_log_probabilities(scores[1:2])])
