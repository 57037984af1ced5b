"""Checks on where output will go, made before any work is done."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from labelsieve.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FORMATS = {".parquet": "Parquet", ".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".arff": "ARFF", ".gz": "gzip"}
_FORMATS |= {ending: f"a workbook ({ending})" for ending in WORKBOOKS}


def format_of(path: Path) -> str | None:
    """By its ending. None stands for delimited text."""
    return _FORMATS.get(path.suffix.lower())


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """An earlier output may be replaced. An input never is, under any of its names."""
    paths = [path for path in outputs if path is not None]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("Two outputs have the same path; give each its own.")
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device; give the name of a file to write.")
        # The superuser has access to everything, and the mode still says what was meant.
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise InputError(f"{path} is write-protected; choose another name for the output, or allow writing.")
        _check_parent(path)
    existing = [path for path in paths if path.exists()]
    for source in inputs if existing else ():
        for path in existing:
            if source.exists() and source.samefile(path):
                raise InputError(f"{path} is an input, and is never overwritten; choose another name for the output.")


def check_new_folder(path: Path, source: Path) -> None:
    if os.path.lexists(path) or path.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{path} exists or is inside the set; name a new folder beside it.")
    _check_parent(path)


def mode_for_copies_of(source: Path) -> int:
    """What is made from a private file is as private."""
    return source.stat().st_mode & 0o666 | 0o600


def _check_parent(path: Path) -> None:
    folder = Path(os.path.realpath(path)).parent
    if not os.access(folder, os.W_OK) or not folder.is_dir():
        raise InputError(f"{path} cannot be written; choose a folder that exists and that you may write to.")
