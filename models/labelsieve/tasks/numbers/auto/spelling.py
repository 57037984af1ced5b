"""Slips in writing one number: a decimal point, a unit's factor, a sign, two digits exchanged."""

from dataclasses import dataclass

import numpy as np

from labelsieve.arrays import Floats, Mask

# A reading in the first unit is this many times that in the second.
_UNITS = {
    2.20462: ("pounds", "kilograms"),
    2.54: ("centimetres", "inches"),
    1.609344: ("kilometres", "miles"),
    3.28084: ("feet", "metres"),
    3.78541: ("litres", "gallons"),
    10.7639: ("square feet", "square metres"),
    12: ("months", "years"),
    60: ("minutes", "hours"),
}
UNIT_FACTORS = tuple(_UNITS)
_UNIT_TOLERANCE = 0.04
_MOST_DECIMALS = 6
_SHARE_ON_THE_GRID = 0.9
_DIGIT_PAIRS = 3


@dataclass(frozen=True)
class Slip:
    """`restored` is each label with the slip undone. The slip's density is the honest one there, times `factor`."""

    code: str
    restored: Floats
    factor: Floats | float


@dataclass(frozen=True)
class Grid:
    """The decimal place to which nearly all labels are written. `decimals` is None where they have too many."""

    decimals: int | None
    share_off: float = 0.0

    @classmethod
    def of(cls, labels: Floats) -> "Grid":
        for decimals in range(-_MOST_DECIMALS, _MOST_DECIMALS + 1):
            on_grid = cls(decimals).holds(labels)
            if on_grid.mean() >= _SHARE_ON_THE_GRID:
                return cls(decimals, ((~on_grid).sum() + 1) / len(labels))
        return cls(None)

    def holds(self, values: Floats) -> Mask:
        return np.abs(self.rounded(values) - values) <= 1e-11 * np.abs(values)

    def rounded(self, values: Floats) -> Floats:
        return values if self.decimals is None else values.round(self.decimals)

    def mass(self, values: Floats) -> Floats:
        """How readily an honest label is spelt like that. A tenfold slip, for one, always ends in a zero."""
        return np.where(self.holds(values), 1, self.share_off / 9)


def slips_of_spelling(labels: Floats) -> list[Slip]:
    labels = labels.clip(-1e290, 1e290)
    grid = Grid.of(labels)

    def exact(code: str, restored: Floats, least: float = 0.0, share: float = 1.0) -> Slip:
        factor = share * np.maximum(grid.mass(restored) / grid.mass(labels), least)
        return Slip(code, np.where(grid.holds(restored), grid.rounded(restored), restored), factor)

    slips = [exact("sign", -labels)]
    for power in (10, 100, 1000):
        # A slip downwards may have been rounded, which leaves no mark but gathers many true values into one.
        slips += [exact("decimal", labels * power, least=power)]
        slips += [exact("decimal", labels / power, share=1 / power if grid.decimals is None else 1)]
    for factor in UNIT_FACTORS:
        slips += [Slip("unit", grid.rounded(labels * undo), undo) for undo in (factor, 1 / factor)]
    return slips + [exact("digits", _transposed(labels, pair, grid)) for pair in range(_DIGIT_PAIRS)]


def _transposed(labels: Floats, pair: int, grid: Grid) -> Floats:
    """The labels with that pair of neighbouring digits exchanged, counted from the left, where they have one."""
    sizes = np.abs(labels) * (1 + 1e-12)
    exponent = np.floor(np.log10(np.maximum(sizes, 1e-200))) - pair - 1
    left, right = np.divmod(sizes // 10**exponent % 100, 10)
    is_written = exponent >= (-np.inf if grid.decimals is None else -max(grid.decimals, 0))
    is_possible = is_written & ((right > 0) | (pair > 0))
    return np.asarray(labels + is_possible * np.sign(labels) * 9 * (right - left) * 10**exponent)


def unit_named(factor: float) -> tuple[str, str] | None:
    """Two units whose readings are in about that ratio."""
    both_ways = _UNITS | {1 / known: (second, first) for known, (first, second) in _UNITS.items()}
    return next((units for known, units in both_ways.items() if abs(factor / known - 1) < _UNIT_TOLERANCE), None)


def slip_factor_near(factor: float) -> tuple[str, float] | None:
    """The slip that multiplies a label by about that, and its exact factor."""
    slips = [("unit", one) for one in UNIT_FACTORS] + [("decimal", 10.0**power) for power in (1, 2, 3)]
    both_ways = [*slips, *((code, 1 / one) for code, one in slips), ("sign", -1.0)]
    return next((slip for slip in both_ways if abs(factor / slip[1] - 1) < _UNIT_TOLERANCE), None)
