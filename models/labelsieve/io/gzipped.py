"""Unpacking gzip within the limit."""

import gzip
import io
import zlib

from labelsieve.errors import InputError, TooLargeError
from labelsieve.limits import Limits

MAGIC = b"\x1f\x8b"
_BEST_RATIO = 1032
_PIECE_BYTES = 2**20


def stated_size(content: bytes | bytearray) -> int:
    """The unpacked size that the last four bytes claim, or 0 where they cannot be right."""
    size = int.from_bytes(content[-4:], "little")
    return size if content.startswith(MAGIC) and size <= _BEST_RATIO * len(content) else 0


def gunzipped(content: bytes | bytearray, subject: str, limits: Limits) -> bytes:
    most, unpacked = limits.unpacked_bytes, io.BytesIO()
    too_large = TooLargeError(f"{subject} unpacks to more than {most // 2**20:,} MiB, or is cut short; split it.")
    if stated_size(content) > most:
        raise too_large
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            while unpacked.write(file.read(_PIECE_BYTES)):
                if unpacked.tell() > most:
                    raise too_large
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{subject} is not a whole gzip file; compress or copy it again.") from error
    return unpacked.getvalue()
