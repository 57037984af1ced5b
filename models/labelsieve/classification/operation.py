"""The operation on class labels: gather probabilities, rank the rows, and cut."""

from typing import Any

import numpy as np
from scipy.special import expit

from labelsieve.arrays import Mask, highest, spread
from labelsieve.cache import Cache, NoCache
from labelsieve.classification.evidence import Evidence, from_probabilities, from_trained_model
from labelsieve.classification.learnt_evidence import CONFLICTS, Learning, from_backbone, from_features
from labelsieve.classification.verdicts import Verdicts
from labelsieve.errors import InputError
from labelsieve.images.model import ImageModel
from labelsieve.images.source import read_image_list
from labelsieve.inputs.cells import check_length
from labelsieve.inputs.classes import ClassLabels, read_class_labels
from labelsieve.inputs.options import check_cut, check_has_rows, check_whole, only_source
from labelsieve.results import Detection, Provenance


def detect_label_noise(
    labels: Any = None,
    *,
    images: Any = None,
    model: ImageModel | None = None,
    probabilities: Any = None,
    classes: Any = None,
    features: Any = None,
    groups: Any = None,
    confirmed: Mask | None = None,
    threshold: float | None = None,
    top_k: int | None = None,
    seed: int = 0,
    cache: Cache | None = None,
) -> Detection:
    """Finds wrong class labels, from `images` (file contents or paths) and a `model`, `probabilities` or `features`.

    For `features`, and for a `model` that is a backbone, a classifier is cross-validated. Rows of one of `groups`
    stay in one fold, and it always learns from the labels marked in `confirmed`.

    `threshold` and `top_k` replace the automatic cut with the paper's rules: of the rows whose prediction differs
    from their label, those whose likelihood reaches the threshold, or the k of highest likelihood.
    """
    check_whole("seed", seed)
    check_cut("threshold", threshold, top_k)
    given = read_class_labels([] if labels is None else labels)
    check_has_rows(len(given.values))
    source = only_source(images=images, probabilities=probabilities, features=features)
    if model is not None and source != "images":
        raise InputError(f"model is set beside {source}, which needs none; leave it out, or send images.")
    if classes is not None and source != "probabilities":
        raise InputError(f"classes is set beside {source}, and only names probability columns; leave it out.")
    learning = Learning(groups, confirmed, seed, cache or NoCache())
    if source == "probabilities":
        evidence = from_probabilities(given, probabilities, classes)
    elif source == "features":
        evidence = from_features(given, features, learning)
    else:
        evidence = _from_images(given, images, model, learning)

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
        conflicts=evidence.conflicts,
        noise_rate=float(automatic.mean()) if judged.any() else 0.0,
        skipped=evidence.skipped,
        warnings=evidence.cut.warnings + ([CONFLICTS] if evidence.conflicts else []),
        cached=evidence.cached,
        provenance=Provenance(method, int(seed), evidence.model_hash),
    )


def _from_images(labels: ClassLabels, images: Any, model: ImageModel | None, learning: Learning) -> Evidence:
    if model is None:
        raise InputError("model is missing; name the trained model or the backbone that should read the images.")
    sources = read_image_list(images)
    check_length("images", len(sources), len(labels.values))
    if model.is_backbone:
        return from_backbone(labels, sources, model, learning)
    return from_trained_model(labels, sources, model, learning.cache)
