"""Measuring a large JSON body from its punctuation, since parsing it takes up to thirty times its size in memory."""

from collections.abc import Iterator

import numpy as np

from labelsieve.arrays import Array
from labelsieve.limits import Limits

_HARMLESS_BYTES = 4 * 2**20
_PIECE_BYTES = 2**20
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},'))
_DEPTH_CHANGE = np.zeros(256, np.int8)
_DEPTH_CHANGE[list(b"[{")], _DEPTH_CHANGE[list(b"]}")] = 1, -1
# Inside the body's object, a field's list of rows; inside that, a row.
_LIST_AT_DEPTH = {2: "rows", 3: "columns"}


def check_json_size(content: bytearray, limits: Limits) -> None:
    """Stops at the first limit that is passed. The exact checks, which name the field, follow the parsing."""
    if len(content) <= _HARMLESS_BYTES:
        return
    open_lengths, cells = dict.fromkeys(_LIST_AT_DEPTH, 0), 0
    for depths in _depths_of_commas(content):
        cells += int((depths > 2).sum())
        limits.check("The body", cells=cells)
        for depth, name in _LIST_AT_DEPTH.items():
            relevant = depths[depths <= depth]
            ends = np.flatnonzero(relevant < depth)
            commas = np.diff(ends, prepend=-1 - open_lengths[depth], append=len(relevant)) - 1
            open_lengths[depth] = int(commas[-1])
            limits.check("The body", **{name: int(commas.max()) + 1})


def _depths_of_commas(content: bytearray) -> Iterator[Array]:
    if b"\\" in content:
        content = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    depth, is_in_text = 0, False
    for start in range(0, len(content), _PIECE_BYTES):
        marks = np.frombuffer(content[start : start + _PIECE_BYTES].translate(None, _NOT_PUNCTUATION), np.uint8)
        is_quote = marks == ord('"')
        if is_quote.any():
            in_text = np.logical_xor.accumulate(is_quote) ^ is_in_text
            marks, is_in_text = marks[~in_text], bool(in_text[-1])
        elif is_in_text:
            continue
        if len(marks):
            depths = depth + np.cumsum(_DEPTH_CHANGE[marks], dtype=np.int32)
            depth = int(depths[-1])
            yield depths[marks == ord(",")]
