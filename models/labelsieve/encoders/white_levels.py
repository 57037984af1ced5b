"""Images of more than eight bits. A file does not say which value is white, so the whole set's brightest does."""

import io
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from labelsieve.data.images import ImageSource
from labelsieve.limits import Limits
from labelsieve.threads import in_parallel

# For images of whole numbers, and for those of floats. 0 is for a kind that the set does not have.
WhiteLevels = tuple[float, float]
UNKNOWN: WhiteLevels = (0.0, 0.0)

_DEEP_FORMATS = ("PNG", "TIFF", "PPM")
_USUAL_LEVELS = (1, 255, 1023, 4095, 16383, 65535)
_OTHER_BYTE = {";16B": ";16L", ";16L": ";16B", ";16N": ";16B" if np.little_endian else ";16L"}


def white_levels_of(sources: Iterable[ImageSource], most_pixels: int = Limits.pixels) -> WhiteLevels:
    def level_of(source: ImageSource) -> WhiteLevels:
        with suppress(Exception):  # an unreadable image is skipped later, with its reason
            content = source.read_bytes() if isinstance(source, Path) else source
            image = Image.open(io.BytesIO(content), formats=_DEEP_FORMATS)
            if image.width * image.height <= most_pixels:
                return _own_levels(_deep_values(image, content), image.mode == "F")
        return UNKNOWN

    return brightest(in_parallel(level_of, filter(is_deep, sources)))


def brightest(levels: Iterable[WhiteLevels]) -> WhiteLevels:
    whole, floats = zip(UNKNOWN, *levels, strict=True)
    return max(whole), max(floats)


def is_deep(source: ImageSource) -> bool:
    """Only the header is read."""
    with (
        suppress(Exception),
        Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=_DEEP_FORMATS) as image,
    ):
        return _is_deep(image)
    return False


def in_eight_bits(image: ImageFile.ImageFile, content: bytes, white: WhiteLevels) -> Image.Image:
    """Pillow's own conversion would clip the values, or keep only their upper byte. Those below 0 are black."""
    if not _is_deep(image):
        return image
    is_float = image.mode == "F"
    values = _deep_values(image, content)
    level = white[is_float] or _own_levels(values, is_float)[is_float]
    scaled = Image.fromarray(np.clip(values * (255 / level), 0, 255).round().astype(np.uint8))
    if image.mode == "RGBA":
        scaled.putalpha(image.getchannel("A"))
    return scaled


def _is_deep(image: ImageFile.ImageFile) -> bool:
    return image.mode.startswith(("I", "F")) or (image.mode in ("RGB", "RGBA") and _byte_order(image) is not None)


def _byte_order(image: ImageFile.ImageFile) -> str | None:
    arguments = image.tile[0].args if image.tile else None
    raw_mode = arguments[0] if isinstance(arguments, tuple) else arguments
    return raw_mode[-4:] if isinstance(raw_mode, str) and raw_mode[-4:] in _OTHER_BYTE else None


def _deep_values(image: ImageFile.ImageFile, content: bytes) -> NDArray[np.float32]:
    if image.mode not in ("RGB", "RGBA"):
        return np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
    # Of 16-bit colour Pillow keeps the upper bytes. Told the other byte order, it keeps the lower ones.
    order, lower = str(_byte_order(image)), Image.open(io.BytesIO(content), formats=_DEEP_FORMATS)

    def swapped(arguments: object) -> object:
        if isinstance(arguments, tuple):
            return swapped(arguments[0]), *arguments[1:]
        return str(arguments).replace(order, _OTHER_BYTE[order])

    lower.tile = [tile._replace(args=swapped(tile.args)) for tile in lower.tile]  # type: ignore[arg-type]
    values: NDArray[np.float32] = 256 * np.asarray(image, dtype=np.float32) + np.asarray(lower)
    return values[..., :3]


def _own_levels(values: NDArray[np.float32], is_float: bool) -> WhiteLevels:
    """The usual level that the brightest value comes near, or else that value."""
    peak = float(values.max())
    level = next((usual for usual in _USUAL_LEVELS if usual / 4 < peak <= usual), peak if peak > 0 else 1e-30)
    return (0.0, level) if is_float else (level, 0.0)
