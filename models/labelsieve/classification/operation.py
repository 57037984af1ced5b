"""The operation on class labels: gather probabilities, rank the rows, and cut."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.arrays import Indexes, Mask, highest, spread
from labelsieve.cache import Cache, NoCache
from labelsieve.classification.evidence import Evidence, from_probabilities, from_trained_model
from labelsieve.classification.judgement import Judgement, judge
from labelsieve.classification.learnt_evidence import Learning, from_backbone, from_features
from labelsieve.classification.self_test import run_self_test
from labelsieve.classification.verdicts import Verdicts
from labelsieve.cuts import within_rate
from labelsieve.errors import InputError
from labelsieve.images.model import ImageModel
from labelsieve.images.source import read_image_list
from labelsieve.inputs.cells import check_length
from labelsieve.inputs.classes import ClassLabels, read_class_labels
from labelsieve.inputs.options import check_cut, check_has_rows, check_whole, only_source
from labelsieve.results import Detection, Provenance, SelfTest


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
    false_discovery_rate: float | None = None,
    top_k: int | None = None,
    self_test: bool = False,
    seed: int = 0,
    cache: Cache | None = None,
) -> Detection:
    """Finds wrong class labels, from `images` (file contents or paths) and a `model`, `probabilities` or `features`.

    For `features`, and for a `model` that is a backbone, a classifier is cross-validated. Rows of one of `groups`
    stay in one fold, and it always learns from the labels marked in `confirmed`.

    In place of the automatic cut, `false_discovery_rate` bounds the expected share of right labels among the flagged
    rows. `threshold` and `top_k` are the paper's rules: of the rows whose prediction differs from their label, those
    whose likelihood reaches the threshold, or the k of highest likelihood.
    """
    check_whole("seed", seed)
    check_cut(top_k, threshold=threshold, false_discovery_rate=false_discovery_rate)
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

    rule = _Rule(threshold, false_discovery_rate, top_k)
    judged = evidence.given >= 0
    judgement = _judged(evidence)
    verdicts, flagged = judgement.verdicts, rule.flags(judgement)
    return Detection(
        flagged=spread(flagged, judged, False),
        doubtful=spread(judgement.doubtful | flagged, judged, False),
        probability=spread(judgement.probability, judged, np.nan),
        score=spread(judgement.score, judged, np.nan),
        suggested=spread(np.array(evidence.classes, dtype=object)[verdicts.predicted], judged, None),
        likelihood=spread(verdicts.likelihood, judged, np.nan),
        classes=evidence.classes,
        confusion=verdicts.confusion(flagged),
        histogram=verdicts.histogram(),
        conflicts=evidence.conflicts,
        self_test=_self_test(evidence, judgement, rule, seed) if self_test else None,
        noise_rate=float(judgement.probability.mean()) if judged.any() else 0.0,
        skipped=evidence.skipped,
        warnings=judgement.warnings + evidence.warnings,
        cached=evidence.cached,
        provenance=Provenance(rule.name, int(seed), evidence.model_hash),
    )


@dataclass(frozen=True)
class _Rule:
    """The cut that the caller asked for. At most one field is set."""

    threshold: float | None
    false_discovery_rate: float | None
    top_k: int | None

    @property
    def name(self) -> str:
        return "threshold" if self.threshold is not None else "top_k" if self.top_k is not None else "auto"

    def flags(self, judgement: Judgement) -> Mask:
        verdicts = judgement.verdicts
        if self.threshold is not None:
            return verdicts.differs & (verdicts.likelihood >= self.threshold)
        if self.top_k is not None:
            return highest(verdicts.likelihood, self.top_k, among=verdicts.differs)
        if self.false_discovery_rate is not None:
            return within_rate(np.where(verdicts.differs, judgement.probability, 0), self.false_discovery_rate)
        return judgement.flagged


def _judged(evidence: Evidence) -> Judgement:
    given = evidence.given[evidence.given >= 0]
    if evidence.cut:
        return evidence.cut.judge(Verdicts.of(evidence.probabilities, given))
    return judge(evidence.probabilities, given, evidence.classes, evidence.source)


def _self_test(evidence: Evidence, judgement: Judgement, rule: _Rule, seed: int) -> SelfTest:
    # Planted errors would compete for a review budget, and swamp a rate where every row gets one.
    rule = _Rule(rule.threshold, None if evidence.cut else rule.false_discovery_rate, None)

    def flags_for(labels: Indexes) -> Mask:
        probabilities = evidence.probabilities if evidence.relearn is None else evidence.relearn(labels)
        return rule.flags(_judged(replace(evidence, given=labels, probabilities=probabilities)))

    return run_self_test(judgement.verdicts, judgement.flagged, flags_for, seed, is_row_by_row=evidence.cut is not None)


def _from_images(labels: ClassLabels, images: Any, model: ImageModel | None, learning: Learning) -> Evidence:
    if model is None:
        raise InputError("model is missing; name the trained model or the backbone that should read the images.")
    sources = read_image_list(images)
    check_length("images", len(sources), len(labels.values))
    if model.is_backbone:
        return from_backbone(labels, sources, model, learning)
    return from_trained_model(labels, sources, model, learning.cache)
