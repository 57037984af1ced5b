"""A text file as lines, which can be written back as they came."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import chardet
import numpy as np

from labelsieve.api.results import Notice
from labelsieve.arrays import Indexes, Mask
from labelsieve.errors import InputError
from labelsieve.io.grid import Edit
from labelsieve.io.sizes import check_size
from labelsieve.limits import Limits
from labelsieve.phrases import quoted

# Those that spreadsheets save in. With more to choose from, short Western text is often mistaken.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949"]
_KNOWN_AS = {"gb18030": "GBK or GB18030", "cp932": "Shift JIS", "cp949": "EUC-KR"}
_PIECE_BYTES = 2**20
_CR, _LF = b"\r\n"


@dataclass(frozen=True)
class TextFile:
    """`starts` has the offset in `utf8` of each line, and then of the end. Lines are counted from 1."""

    utf8: bytes
    encoding: str
    starts: Indexes
    assumed: list[Notice]

    @classmethod
    def of(cls, content: bytes, stated_encoding: str | None, limits: Limits) -> "TextFile":
        encoding = stated_encoding or _encoding_of(content)
        try:
            utf8 = content if encoding == "utf-8" and not stated_encoding else content.decode(encoding).encode()
        except (LookupError, ValueError):
            raise InputError(
                f"The file is not text in {quoted(encoding)}; give --encoding the name of its own, such as cp1253."
            ) from None
        name = _KNOWN_AS.get(encoding, encoding.replace("cp", "Windows-"))
        notice = Notice("encoding", f"Read the text as {name} ({encoding}); if names look wrong, give --encoding.")
        is_assumed = not stated_encoding and not encoding.startswith("utf-8")
        return cls(utf8, encoding, _line_starts(utf8, limits), [notice] * is_assumed)

    @property
    def line_count(self) -> int:
        return len(self.starts) - 1

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")

    def line(self, number: int) -> str:
        return self.utf8[self.starts[number - 1] : self.starts[number]].decode()

    def rewritten(
        self, firsts: Indexes, lasts: Indexes, keep: Mask, edits: Sequence[Edit], edited: Callable[[str, Edit], str]
    ) -> bytes:
        """Each row is a run of lines. `edited` gives a row's text with one cell changed; all else stays as it came."""
        view, begins, ends = memoryview(self.utf8), self.starts[firsts - 1], self.starts[lasts]
        changed: dict[int, str] = {}
        for edit in edits:
            row = int(np.searchsorted(firsts, edit.line))
            text = changed.get(row) or str(view[begins[row] : ends[row]], "utf-8")
            body = text.rstrip("\r\n")
            changed[row] = edited(body, edit) + text[len(body) :]
        changed |= dict.fromkeys(np.flatnonzero(~keep).tolist(), "")
        pieces: list[bytes | memoryview] = []
        done = 0
        for row in sorted(changed):
            pieces += view[done : begins[row]], changed[row].encode()
            done = ends[row]
        content = b"".join([*pieces, view[done:]])
        try:
            return content if self.encoding == "utf-8" else content.decode().encode(self.encoding)
        except UnicodeEncodeError as error:
            letters = quoted(error.object[error.start : error.end])
            raise InputError(f"The file is in {self.encoding}, which has no {letters}; save it as UTF-8.") from None


def _encoding_of(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        raise InputError(
            "The file is not a table; give CSV, a workbook, Parquet, JSON Lines or ARFF, or name its --encoding."
        )
    return "utf-8" if encoding == "ascii" else encoding


def _line_starts(text: bytes, limits: Limits) -> Indexes:
    """A line ends in LF, CRLF or CR. The work goes in pieces, so that a limit stops it early."""
    codes, has_returns, found, count = np.frombuffer(text, np.uint8), b"\r" in text, [np.zeros(1, np.intp)], 0
    for offset in range(0, len(codes), _PIECE_BYTES):
        piece = codes[offset : offset + _PIECE_BYTES]
        ends = offset + np.flatnonzero((piece == _LF) | (piece == _CR) if has_returns else piece == _LF)
        found.append(1 + ends[(codes[ends] == _LF) | (codes.take(ends + 1, mode="clip") != _LF)])
        count += len(found[-1])
        check_size(count, count, limits)
    starts = np.concatenate(found)
    return starts if starts[-1] == len(text) else np.r_[starts, len(text)]
