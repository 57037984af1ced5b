"""Telling people about the optional install that a command needs."""

from importlib.util import find_spec

from labelsieve.errors import LabelSieveError

_TRAIN_MODULES = ("torch", "onnxscript", "transformers")


def has_train_extra() -> bool:
    return all(map(find_spec, _TRAIN_MODULES))


def require_train_extra(purpose: str) -> None:
    if not has_train_extra():
        raise LabelSieveError(
            f"{purpose} needs the train extra; in the clone, run: make setup (or pip install '.[train]')"
        )
