"""Checks of single options."""

from numbers import Integral, Real

from labelsieve.errors import InputError

_LARGEST_WHOLE_OPTION = 2**63 - 1


def check_whole(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= _LARGEST_WHOLE_OPTION:
        raise InputError(f"{name} is not usable; send a whole number from 0 to 2^63 - 1.")


def check_share(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} is not usable; send a number from 0 to 1.")


def only_one(**fields: object) -> str | None:
    """The name of the field that is set, among some that exclude each other."""
    given = [name for name, value in fields.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} are both set; send only one of them.")
    return given[0] if given else None
