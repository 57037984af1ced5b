"""A text file as lines, which can be written back as they came."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import charset_normalizer

from labelsieve.errors import InputError


@dataclass(frozen=True)
class TextFile:
    lines: list[str]
    encoding: str

    @classmethod
    def of(cls, content: bytes) -> "TextFile":
        text = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if text is None:
            raise InputError("The file is not a table; give CSV in UTF-8, TSV, Excel (.xlsx), Parquet or JSON Lines.")
        encoding = "utf_8_sig" if text.bom and text.encoding == "utf_8" else text.encoding
        return cls(io.TextIOWrapper(io.BytesIO(content), encoding, newline="").readlines(), encoding)

    def encoded(self, lines: Iterable[str]) -> bytes:
        return "".join(lines).encode(self.encoding)
