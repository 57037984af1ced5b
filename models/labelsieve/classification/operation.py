"""The operation on class labels: gather probabilities, rank the rows, and cut."""

from typing import Any

import numpy as np
from scipy.special import expit

from labelsieve.arrays import highest, spread
from labelsieve.cache import Cache, NoCache
from labelsieve.classification.evidence import from_images, from_probabilities
from labelsieve.classification.verdicts import Verdicts
from labelsieve.errors import InputError
from labelsieve.images.model import ImageModel
from labelsieve.inputs.classes import read_class_labels
from labelsieve.inputs.options import check_cut, check_has_rows, check_whole, only_source
from labelsieve.results import Detection, Provenance


def detect_label_noise(
    labels: Any = None,
    *,
    images: Any = None,
    model: ImageModel | None = None,
    probabilities: Any = None,
    classes: Any = None,
    threshold: float | None = None,
    top_k: int | None = None,
    seed: int = 0,
    cache: Cache | None = None,
) -> Detection:
    """Finds wrong class labels, from `images` (file contents or paths) and a `model`, or from `probabilities`.

    `threshold` and `top_k` replace the automatic cut with the paper's rules: of the rows whose prediction differs
    from their label, those whose likelihood reaches the threshold, or the k of highest likelihood.
    """
    check_whole("seed", seed)
    check_cut("threshold", threshold, top_k)
    given = read_class_labels([] if labels is None else labels)
    check_has_rows(len(given.values))
    source = only_source(images=images, probabilities=probabilities)
    if model is not None and source != "images":
        raise InputError(f"model is set beside {source}, which needs none; leave it out, or send images.")
    if classes is not None and source != "probabilities":
        raise InputError(f"classes is set beside {source}, and only names probability columns; leave it out.")
    if source == "images":
        evidence = from_images(given, images, model, cache or NoCache())
    else:
        evidence = from_probabilities(given, probabilities, classes)

    judged = evidence.given >= 0
    verdicts = Verdicts.of(evidence.probabilities, evidence.given[judged])
    automatic = evidence.cut.flags(verdicts)
    if threshold is not None:
        method, flagged = "threshold", verdicts.differs & (verdicts.likelihood >= threshold)
    elif top_k is not None:
        method, flagged = "top_k", highest(verdicts.likelihood, top_k, among=verdicts.differs)
    else:
        method, flagged = "auto", automatic
    return Detection(
        flagged=spread(flagged, judged, False),
        score=spread(expit(verdicts.log_odds), judged, np.nan),
        suggested=spread(np.array(evidence.classes, dtype=object)[verdicts.predicted], judged, None),
        likelihood=spread(verdicts.likelihood, judged, np.nan),
        classes=evidence.classes,
        confusion=verdicts.confusion(flagged),
        histogram=verdicts.histogram(),
        noise_rate=float(automatic.mean()) if judged.any() else 0.0,
        skipped=evidence.skipped,
        warnings=evidence.cut.warnings,
        cached=evidence.cached,
        provenance=Provenance(method, int(seed), evidence.model_hash),
    )
