"""Checks on where output will go, made before any work is done."""

import os
from collections.abc import Iterable
from pathlib import Path

from labelsieve.errors import InputError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """An earlier output may be replaced. An input never is, under any of its names."""
    paths = [path for path in outputs if path is not None]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("Two outputs have the same path; give each its own.")
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device; give the name of a file to write.")
        if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
            raise InputError(f"{path} cannot be written; choose a folder that exists and that you may write to.")
    existing = [path for path in paths if path.exists()]
    for source in inputs if existing else ():
        for path in existing:
            if source.exists() and source.samefile(path):
                raise InputError(f"{path} is an input, and is never overwritten; choose another name for the output.")
