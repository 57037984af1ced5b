"""Remembering predictions. They are a pure function of their inputs, so a hash of the inputs names them."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import numpy as np
from blake3 import blake3

from labelsieve.arrays import Array
from labelsieve.cache_entries import packed, unpacked
from labelsieve.parts import resumable
from labelsieve.processor import processor_kind
from labelsieve.store import Cache, NoCache

KeyPart = Array | bytes | str | int | None


@dataclass(frozen=True)
class Computation:
    """The files and libraries that compute one kind of entry. A change to their logic, and no other, renames it.

    The source stands in for a version number, which two builds from git can share.
    """

    patterns: tuple[str, ...]
    libraries: tuple[str, ...]
    folder: Path = Path(__file__).parent
    # A last bit can tip a tree's split or an int8 rounding, so unlike processors share no predictions.
    is_by_processor: bool = True

    def key(self, *parts: KeyPart) -> str:
        digest = self._digest.copy()
        for part in parts:
            if isinstance(part, np.ndarray):
                digest.update(f"{part.dtype}{part.shape}".encode())
                digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
            else:
                content = part if isinstance(part, bytes) else repr(part).encode()
                digest.update(f"[{len(content)}]".encode())
                digest.update(content)
        return digest.hexdigest()

    @cached_property
    def _digest(self) -> blake3:
        digest = blake3(" ".join(map(version, self.libraries)).encode())
        digest.update(processor_kind().encode() if self.is_by_processor else b"")
        for path in sorted(path for pattern in self.patterns for path in self.folder.glob(pattern)):
            digest.update(_logic_of(path) if path.suffix == ".py" else path.read_bytes())
        return digest


PREDICTING = Computation(
    ("tasks/**/*.py", "tasks/**/*.npz", "learning/**/*.py", "decide/*.py", "arrays.py", "randomness.py"),
    ("numpy", "scipy", "lightgbm", "scikit-learn"),
)
ENCODING = Computation(
    ("encoders/decoding.py", "encoders/white_levels.py", "encoders/model.py"), ("onnxruntime", "pillow", "pillow-heif")
)
TEXT_ENCODING = Computation(("encoders/text_model.py",), ("onnxruntime", "tokenizers"))


def cached_predictions(cache: Cache, inputs: Sequence[KeyPart], predict: Callable[[], Array]) -> tuple[Array, bool]:
    """The predictions for `inputs`, and whether the cache had them."""
    if isinstance(cache, NoCache):  # naming them would take time for nothing
        return predict(), False
    key = PREDICTING.key(*inputs)
    [found] = cache.read([key])
    if found is not None:
        return found, True
    with resumable(key):
        computed = predict()
    cache.write({key: computed})
    return computed, False


def cached_arrays(
    cache: Cache, inputs: Sequence[KeyPart], compute: Callable[[], dict[str, Array]]
) -> tuple[dict[str, Array], bool]:
    """The same for several arrays, which share one entry."""
    entry, cached = cached_predictions(cache, inputs, lambda: packed(compute()))
    return unpacked(entry), cached


def _logic_of(path: Path) -> bytes:
    """A module's syntax tree, which has no comments or layout, less its docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree).encode()
