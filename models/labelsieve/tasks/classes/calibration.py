"""Class scores as probabilities, allowing for labels that no model could have predicted.

A label is drawn from a softmax of the weighted scores or, at some rate, at random:

    p(label | row) = (1 - sum(floors)) * softmax(weights @ scores)[label] + floors[label]

This is logistic stacking with a lapse rate. A weak model gets a blunt softmax. A strong one on noisy labels gets a
sharp one, which levels off at the floors. No class has a bias or a floor of its own, because those would absorb the
labellers' habits, which are the errors to be found.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from labelsieve.arrays import Floats, Indexes, Mask

_MOST_SCORES_TO_FIT = 500_000
# The Gaussian priors, which matter only in small sets.
_WEIGHT_DEVIATION = 3.0
_LAPSE_LOG_ODDS, _LAPSE_DEVIATION = -3.0, 2.0


@dataclass(frozen=True)
class Calibration:
    weights: Floats
    floors: Floats

    @classmethod
    def fit(cls, scores: Floats, given: Indexes) -> "Calibration":
        """`scores` is indexed by model, row and class. This is the maximum a posteriori fit."""
        models, _, classes = scores.shape
        shares = (np.bincount(given, minlength=classes) + 1) / (len(given) + classes)
        # A random label is any class alike, or follows the classes' sizes.
        draws = np.array([np.full(classes, 1 / classes), shares])
        step = -(-scores[0].size // _MOST_SCORES_TO_FIT)
        scales = np.sqrt(scores[:, ::step].var(axis=2).mean(axis=1)) + 1e-12
        scores, given = scores[:, ::step] / scales[:, None, None], given[::step]
        # The rows run along the last axis, where NumPy's loops are long. Each label's own score becomes 0.
        scores = np.ascontiguousarray((scores - scores[:, np.arange(len(given)), given, None]).transpose(0, 2, 1))
        deviations = np.r_[[_WEIGHT_DEVIATION] * models, _LAPSE_DEVIATION, _LAPSE_DEVIATION]

        def unpack(parameters: Floats) -> tuple[Calibration, Floats]:
            lapses = softmax(np.r_[0, _LAPSE_LOG_ODDS + parameters[-2:]])[1:]
            return cls(parameters[:models], lapses @ draws), lapses

        def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
            fitted, lapses = unpack(parameters)
            odds = np.tensordot(fitted.weights, scores, axes=1)
            highest = odds.max(axis=0)
            odds -= highest
            totals = np.exp(odds, out=odds).sum(axis=0)
            explained = (1 - lapses.sum()) * np.exp(-highest) / totals
            likelihoods = explained + fitted.floors[given]
            odds *= explained / likelihoods / totals
            by_lapse = lapses * (len(given) - draws[:, given] @ (1 / likelihoods))
            gradient = np.r_[scores.reshape(models, -1) @ odds.ravel(), by_lapse]
            penalty = ((parameters / deviations) ** 2).sum() / 2
            return penalty - np.log(likelihoods).sum(), gradient + parameters / deviations**2

        # The likelihood can have two peaks: a blunt softmax with few lapses, and a sharp one with many.
        starts = [np.r_[np.full(models, weight / models), lapse, lapse] for weight, lapse in ((0.5, 0), (3, 3))]
        bounds = [(0, None)] * models + [(-20, 20)] * 2
        fits = [minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-7) for start in starts]
        best = unpack(min(fits, key=lambda fit: fit.fun).x)[0]
        return replace(best, weights=best.weights / scales)

    def probabilities(self, scores: Floats, log_priors: Floats | float = 0.0) -> Floats:
        """`log_priors` say how much commoner each class is than it was among the rows that were learnt from."""
        return np.asarray((1 - self.floors.sum()) * self._softmax(scores, log_priors) + self.floors)

    def suspects(self, scores: Floats, given: Indexes, bounds: tuple[float, float] = (0.05, 0.5)) -> Mask:
        """The labels to leave out of further training.

        They are not predicted, and their chance of being wrong is above twice the mean, held within `bounds`.
        """
        drawn, floors = self._softmax(scores), self.floors[given]
        own = drawn[np.arange(len(given)), given]
        chance = floors * (1 - own) / ((1 - self.floors.sum()) * own + floors)
        is_likely = chance > np.clip(2 * chance.mean(), *bounds)
        return np.asarray(is_likely & (own < drawn.max(axis=1)))

    def _softmax(self, scores: Floats, offsets: Floats | float = 0.0) -> Floats:
        return np.asarray(softmax(np.tensordot(self.weights, scores, axes=1) + offsets, axis=1))
