"""The methods for numeric labels, by name."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from labelsieve.errors import InputError
from labelsieve.inputs.cells import LARGEST_NUMBER, number_in
from labelsieve.regression.auto.method import Auto
from labelsieve.regression.cdf import Cdf
from labelsieve.regression.disc_enn import DiscEnn
from labelsieve.regression.ldnf import Ldnf
from labelsieve.regression.method import Method, check_parameter
from labelsieve.regression.reg_enn import RegEnn

METHODS: dict[str, Any] = {
    "auto": Auto,
    "ldnf": Ldnf,
    "cdf": Cdf,
    "reg_enn": RegEnn,
    "disc_enn": DiscEnn,
}
DEFAULT_METHOD = "auto"


def method_named(name: str, parameters: Mapping[str, float] | None, *, must_estimate: bool) -> Method:
    choices = [choice for choice, kind in METHODS.items() if kind.estimates_noise or not must_estimate]
    if name not in choices:
        raise InputError(f"method is not one that this operation has; choose {', '.join(choices)}.")
    known = [field.name for field in fields(METHODS[name])]
    for parameter, value in (parameters or {}).items():
        if parameter not in known:
            raise InputError(f"parameters has a name that {name} does not take; it takes {', '.join(known) or 'none'}.")
        number = number_in(value)
        check_parameter(parameter, number is not None and abs(number) < LARGEST_NUMBER, "a finite number")
    method: Method = METHODS[name](**(parameters or {}))
    return method
