"""An image as a caller gives it: the content of a file, or the path of one."""

from collections.abc import Iterable, Sized
from pathlib import Path
from typing import Any

from labelsieve.errors import InputError
from labelsieve.limits import LIBRARY_LIMITS, Limits

ImageSource = bytes | Path


class UnreadableImage(Exception):
    """The message is the reason for which the image is skipped."""


def read_image_list(images: Any, limits: Limits = LIBRARY_LIMITS) -> list[ImageSource]:
    if isinstance(images, str | bytes) or not isinstance(images, Iterable):
        raise InputError("images is not a list; send one image file for each row.")
    if isinstance(images, Sized):
        limits.check("images", images=len(images))
    sources: list[ImageSource] = []
    for row, image in enumerate(images):
        if isinstance(image, str | Path):
            sources.append(Path(image))
        elif image is None or isinstance(image, bytes | bytearray | memoryview):
            sources.append(bytes(image or b""))
        else:
            raise InputError(f"images[{row}] is not an encoded image; send the bytes of a PNG or JPEG file.")
    return sources


def content_of(source: ImageSource) -> bytes:
    if isinstance(source, bytes):
        return source
    try:
        return source.read_bytes()
    except OSError as error:
        raise UnreadableImage(f"The file cannot be read: {error.strerror}.") from error
