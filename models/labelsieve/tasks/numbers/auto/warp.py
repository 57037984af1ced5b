"""The scale on which labels are modelled: standardised, and logarithmic where they are skewed."""

from dataclasses import dataclass, replace

import numpy as np

from labelsieve.arrays import Floats

_SKEW_WORTH_TRYING = 0.12
# An absurd label stays absurd at this many standard deviations, and its square stays finite.
_CLIP_DEVIATIONS = 1e9
NORMAL_10_TO_90 = 2.563


@dataclass(frozen=True)
class Warp:
    """Logarithmic in the distance from `origin`, beyond `knee`. `direction` is the long tail's side; 0 for none."""

    origin: float
    knee: float
    direction: int = 0
    centre: float = 0.0
    unit: float = 1.0

    def forward(self, labels: Floats) -> Floats:
        distance = self._distance(labels)
        if self.direction:
            distance = self.direction * np.where(distance > 0, np.log1p(np.abs(distance)), np.arcsinh(distance))
        return np.asarray((distance - self.centre) / self.unit)

    def back(self, values: Floats) -> Floats:
        distance = values * self.unit + self.centre
        if self.direction:
            along = np.clip(self.direction * distance, -25, 25)
            distance = self.direction * np.where(along > 0, np.expm1(along), np.sinh(along))
        reach = 1e300 / max(self.knee, 1.0)
        return np.asarray(self.origin + self.knee * np.clip(distance, -reach, reach))

    def log_slope(self, labels: Floats) -> Floats:
        distance = self._distance(labels)
        stretch = (
            np.where(distance > 0, 1 + distance, np.hypot(1, distance)) if self.direction else np.ones(len(labels))
        )
        return np.asarray(-np.log(stretch) - np.log(self.unit) - np.log(self.knee))

    def _distance(self, labels: Floats) -> Floats:
        reach = min(self.knee, 1e295) * _CLIP_DEVIATIONS
        return np.asarray((self.direction or 1) * np.clip(labels - self.origin, -reach, reach) / self.knee)


def candidate_warps(labels: Floats) -> list[Warp]:
    """The plain scale and, for skewed labels, the logarithmic one that makes them symmetric."""
    plain = Warp(float(np.median(labels)), _spread(labels))
    skew = _skew(plain.forward(labels))
    if abs(skew) < _SKEW_WORTH_TRYING:
        return [plain]
    direction = 1 if skew > 0 else -1
    origin = float(np.quantile(labels, 0.5 - 0.45 * direction))
    distances = direction * (labels - origin)
    shortest, longest = np.quantile(distances[distances > 0], [0.2, 0.9])
    trials = [Warp(origin, knee, direction) for knee in np.geomspace(shortest, 4 * longest, 20).tolist()]
    best = min(trials, key=lambda warp: abs(_skew(warp.forward(labels))))
    warped = best.forward(labels)
    return [plain, replace(best, centre=float(np.median(warped)), unit=_spread(warped))]


def _spread(values: Floats) -> float:
    low, high = np.quantile(values, [0.1, 0.9])
    distances = np.abs(values - np.median(values))
    return float((high - low) / NORMAL_10_TO_90 or np.median(distances[distances > 0]))


def _skew(values: Floats) -> float:
    low, middle, high = np.quantile(values, [0.08, 0.5, 0.92])
    return float((low + high - 2 * middle) / (high - low)) if high > low else 0.0
