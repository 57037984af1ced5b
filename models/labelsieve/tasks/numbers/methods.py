"""The methods for numeric labels, by name."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from labelsieve.data.cells import LARGEST_NUMBER, number_in
from labelsieve.errors import InputError
from labelsieve.tasks.numbers.auto.method import Auto
from labelsieve.tasks.numbers.cdf import Cdf
from labelsieve.tasks.numbers.disc_enn import DiscEnn
from labelsieve.tasks.numbers.ldnf import Ldnf
from labelsieve.tasks.numbers.method import Method, check_parameter
from labelsieve.tasks.numbers.reg_enn import RegEnn

METHODS: dict[str, Any] = {
    "auto": Auto,
    "ldnf": Ldnf,
    "cdf": Cdf,
    "reg_enn": RegEnn,
    "disc_enn": DiscEnn,
}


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
