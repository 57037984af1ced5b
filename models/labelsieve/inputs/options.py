"""Checks of the options that several operations share."""

from numbers import Integral, Real

from labelsieve.errors import InputError

LARGEST_WHOLE_OPTION = 2**63 - 1


def check_whole(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= LARGEST_WHOLE_OPTION:
        raise InputError(f"{name} is not usable; send a whole number from 0 to 2^63 - 1.")


def check_cut(top_k: object, **shares: object) -> None:
    """A cut is automatic, or set by one share (a threshold or a rate), or set by a count."""
    given = [name for name, value in (*shares.items(), ("top_k", top_k)) if value is not None]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} are both set; send only one of them.")
    for name, share in shares.items():
        if share is not None and (isinstance(share, bool) or not isinstance(share, Real) or not 0 <= float(share) <= 1):
            raise InputError(f"{name} is not usable; send a number from 0 to 1.")
    if top_k is not None:
        check_whole("top_k", top_k)


def only_source(**sources: object) -> str:
    """The name of the one source of evidence that was given."""
    given = [name for name, source in sources.items() if source is not None]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} are both set; send only one of them.")
    if not given:
        raise InputError(f"There is nothing to judge the labels by; send {' or '.join(sources)}.")
    return given[0]


def check_has_rows(rows: int) -> None:
    if not rows:
        raise InputError("labels has 0 rows; at least 1 is needed, and more to learn from features.")
