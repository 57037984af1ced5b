"""The cut that a trained model stores, so that an image gets the same verdict alone or in any batch.

It is the training set's judgement, distilled into one logistic curve for each class. That makes a model file
independent of the network in `posterior.py`, which a later release may fit again.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from labelsieve.arrays import Floats, Indexes
from labelsieve.classification.calibration import Calibration
from labelsieve.classification.judgement import Judgement, judge
from labelsieve.classification.signals import Source
from labelsieve.classification.verdicts import Verdicts
from labelsieve.cuts import doubt_threshold
from labelsieve.results import ClassValue, Notice

# These two are part of the model format: a label needs higher odds where its rival is over five times as common.
_IMBALANCE_TO_IGNORE, _IMBALANCE_WEIGHT = 5.0, 1.5
_LEAST_SLOPE = 0.1


@dataclass(frozen=True)
class Cut:
    """For each class, the `log_odds` at which its labels are as likely wrong as right, and its share of the set."""

    log_odds: list[float]
    shares: list[float]
    warnings: list[Notice] = field(default_factory=list)
    slope: float = 1.0
    doubt_above: float = 0.25

    @classmethod
    def fit(cls, probabilities: Floats, given: Indexes, classes: list[ClassValue]) -> "Cut":
        verdicts = Verdicts.of(probabilities, given)
        # Once calibrated, a network's scores are judged as those of a backbone's classifier are.
        scores = np.log(probabilities + 1e-30)[None]
        calibrated = Calibration.fit(scores, given).probabilities(scores)
        judgement = judge(calibrated, given, classes, Source("embeddings"))
        slope, intercepts = _logistic_fit(verdicts, judgement.probability)
        shares = (verdicts.sizes + 0.5) / (verdicts.sizes + 0.5).sum()
        doubt_above = min(0.5, doubt_threshold(judgement.probability))
        return cls((-intercepts / slope).tolist(), shares.tolist(), judgement.warnings, slope, doubt_above)

    def judge(self, verdicts: Verdicts) -> Judgement:
        shares = np.array(self.shares)
        imbalance = _IMBALANCE_WEIGHT * np.log(shares[verdicts.rival] / shares[verdicts.given] / _IMBALANCE_TO_IGNORE)
        needed = np.maximum(np.array(self.log_odds)[verdicts.given], imbalance)
        probability = expit(self.slope * (verdicts.log_odds - needed))
        flagged, doubtful = (verdicts.differs & (probability > least) for least in (0.5, self.doubt_above))
        return Judgement(verdicts, probability, flagged, doubtful, self.warnings)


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
