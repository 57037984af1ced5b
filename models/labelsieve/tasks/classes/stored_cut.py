"""The cut that a trained model stores, so that an image gets the same verdict alone or in any batch.

It is the training set's judgement, distilled into one logistic curve for each class. That makes a model file
independent of the network in `posterior.py`, which a later release may fit again.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from labelsieve.api.results import ClassValue
from labelsieve.arrays import Floats, Indexes
from labelsieve.decide.cuts import doubt_threshold
from labelsieve.encoders.card import StoredCut
from labelsieve.tasks.classes.calibration import Calibration
from labelsieve.tasks.classes.judgement import ClassJudgement, judge
from labelsieve.tasks.classes.signals import Source
from labelsieve.tasks.classes.verdicts import Verdicts

# These two are part of the model format: a label needs higher odds where its rival is over five times as common.
_IMBALANCE_TO_IGNORE, _IMBALANCE_WEIGHT = 5.0, 1.5
_LEAST_SLOPE = 0.1


def fit_stored_cut(probabilities: Floats, given: Indexes, classes: list[ClassValue]) -> StoredCut:
    verdicts = Verdicts.of(probabilities, given)
    # Once calibrated, a network's scores are judged as those of a backbone's classifier are.
    scores = np.log(probabilities + 1e-30)[None]
    calibrated = Calibration.fit(scores, given).probabilities(scores)
    judgement = judge(calibrated, given, classes, Source("embeddings"))
    slope, intercepts = _logistic_fit(verdicts, judgement.probability)
    shares = (verdicts.sizes + 0.5) / (verdicts.sizes + 0.5).sum()
    doubt_above = min(0.5, doubt_threshold(judgement.probability))
    return StoredCut((-intercepts / slope).tolist(), shares.tolist(), judgement.warnings, slope, doubt_above)


def judge_by_stored_cut(cut: StoredCut, probabilities: Floats, given: Indexes) -> ClassJudgement:
    verdicts, shares = Verdicts.of(probabilities, given), np.array(cut.shares)
    imbalance = _IMBALANCE_WEIGHT * np.log(shares[verdicts.rival] / shares[given] / _IMBALANCE_TO_IGNORE)
    needed = np.maximum(np.array(cut.log_odds)[given], imbalance)
    probability = expit(cut.slope * (verdicts.log_odds - needed))
    flagged, doubtful = (verdicts.differs & (probability > least) for least in (0.5, cut.doubt_above))
    # Nothing is learnt here, so the answer is as cached as the model's outputs are.
    return replace(ClassJudgement.of(verdicts, probability, flagged, doubtful, cut.warnings), cached=True)


def _logistic_fit(verdicts: Verdicts, probability: Floats) -> tuple[float, Floats]:
    """One slope on the log odds, and each class's intercept. Weak priors keep a small set from extremes."""

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        slope, common, offsets = parameters[0], parameters[1], parameters[2:]
        logits = slope * verdicts.log_odds + common + offsets[verdicts.given]
        errors = expit(logits) - probability
        loss = -(probability @ log_expit(logits) + (1 - probability) @ log_expit(-logits))
        by_class = np.bincount(verdicts.given, errors, verdicts.class_count)
        gradient = np.r_[errors @ verdicts.log_odds, errors.sum(), by_class + 0.1 * offsets]
        return loss + 0.05 * offsets @ offsets, gradient

    bounds = [(_LEAST_SLOPE, 50)] + [(-50, 50)] * (1 + verdicts.class_count)
    fitted = minimize(loss_and_gradient, np.r_[1, np.zeros(1 + verdicts.class_count)], jac=True, bounds=bounds).x
    return float(fitted[0]), fitted[1] + fitted[2:]
