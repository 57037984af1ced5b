"""Telling people about the optional install that a command needs."""

from importlib.util import find_spec

from labelsieve.errors import LabelSieveError

_TRAIN_MODULES = ("torch", "onnxscript", "transformers")


def require_train_extra(purpose: str) -> None:
    if not all(map(find_spec, _TRAIN_MODULES)):
        raise LabelSieveError(
            f"{purpose} needs the train extra; in the clone, run: make setup (or pip install '.[train]')"
        )
