"""What RegENN and DiscENN share: they compare each row with its neighbours, and fit no model."""

from labelsieve.arrays import Floats
from labelsieve.errors import InputError
from labelsieve.learning.encoding import unit_scaled
from labelsieve.learning.matrix import FeatureMatrix
from labelsieve.tasks.numbers.method import Rows

NEIGHBOURS = 9


def points_for_editing(rows: Rows) -> Floats:
    if not isinstance(rows.evidence, FeatureMatrix):
        raise InputError("predictions cannot be used by reg_enn or disc_enn; send features, or choose another method.")
    if rows.groups is not None:
        raise InputError("groups cannot be used by reg_enn or disc_enn; leave it out, or choose another method.")
    rows.require(NEIGHBOURS + 1)
    return unit_scaled(rows.evidence)
