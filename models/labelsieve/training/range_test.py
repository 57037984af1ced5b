"""Choosing a learning rate by raising it step by step until the loss turns upwards (Smith, 2017)."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import uniform_filter1d

STEPS = 80
_TRIED_RATES = np.geomspace(1e-3, 3, STEPS)
_SMOOTHING_STEPS = 11
# On noisy labels the curve is nearly flat and its lowest point is chance, so the turn is what counts.
_RISE = 1.15
_SAFETY_FACTOR = 2
_USABLE_RATES = (0.04, 0.12)


def find_learning_rate(loss_after_step_at: Callable[[float], float]) -> float:
    losses = np.nan_to_num([loss_after_step_at(rate) for rate in _TRIED_RATES.tolist()], nan=1e6, posinf=1e6)
    smooth = uniform_filter1d(losses, _SMOOTHING_STEPS, mode="nearest")
    has_turned = (smooth > _RISE * smooth.min()) & (np.arange(STEPS) > smooth.argmin())
    turn = _TRIED_RATES[has_turned.argmax() if has_turned.any() else -1]
    return float(np.clip(turn / _SAFETY_FACTOR, *_USABLE_RATES))
