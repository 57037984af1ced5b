"""From an image file to the pixels that a model takes. Training and scoring share this, so they cannot drift."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image

from labelsieve.data.images import ImageSource, UnreadableImage
from labelsieve.encoders.white_levels import UNKNOWN, WhiteLevels, in_eight_bits
from labelsieve.limits import Limits

Pixels = NDArray[np.uint8]

# Pillow opens more, but some of the others start outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF", "HEIF")
# With this many times the final size to resize from, a quick decoding gives nearly the pixels of a full one.
_DETAIL_KEPT = 2
_TURNS = dict(
    enumerate(
        ("FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270", "TRANSVERSE", "ROTATE_90"), 2
    )
)
_CORRUPT = f"The image is corrupt, cut short, or not one of {', '.join(FORMATS)}."

pillow_heif.register_heif_opener()
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")  # of odd EXIF


@dataclass(frozen=True)
class Preprocessing:
    """An image shrinks to fit `max_side`, and then each side is stretched to `min_side` at least.

    Equal sides therefore make every image one square. A model takes (value / 255 - mean) / std, channels first.
    """

    min_side: int
    max_side: int
    mean: tuple[float, float, float] = (0.5, 0.5, 0.5)
    std: tuple[float, float, float] = (0.25, 0.25, 0.25)
    resample: Literal["bilinear", "bicubic"] = "bilinear"
    white_levels: WhiteLevels = UNKNOWN

    def pixels_of(self, content: bytes, most_pixels: int = Limits.pixels) -> Pixels:
        """Height by width by RGB."""
        image = decode(content, _DETAIL_KEPT * self.max_side, most_pixels, white=self.white_levels)
        shrink = min(1.0, self.max_side / max(image.size))
        width, height = (max(self.min_side, round(side * shrink)) for side in image.size)
        return np.asarray(image.resize((width, height), Image.Resampling[self.resample.upper()]))

    def normalised(self, batch: Pixels) -> NDArray[np.float32]:
        mean, std = np.array([self.mean, self.std], dtype=np.float32)
        return np.ascontiguousarray(((batch.astype(np.float32) / 255 - mean) / std).transpose(0, 3, 1, 2))


def decode(
    content: bytes,
    enough_side: int | None = None,
    most_pixels: int = Limits.pixels,
    *,
    white: WhiteLevels = UNKNOWN,
    is_turned: bool = True,
) -> Image.Image:
    """The image as a person would see it: upright, in 8-bit RGB, over white where it is transparent.

    A JPEG is decoded at down to an eighth of its size, which is far quicker, while both sides reach `enough_side`.
    """
    if not content:
        raise UnreadableImage("The image is empty.")
    too_large = UnreadableImage(f"The image has more than {most_pixels:,} pixels.")
    try:
        file = Image.open(io.BytesIO(content), formats=FORMATS)
        if file.width * file.height <= most_pixels:
            if enough_side:
                file.draft(None, (enough_side, enough_side))
            image = _as_rgb(in_eight_bits(file, content, white))
            return _upright(image, file) if is_turned else image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise UnreadableImage(_CORRUPT) from error
    raise too_large


def stored_size(content: bytes) -> tuple[int, int]:
    """Before EXIF turns it."""
    try:
        return Image.open(io.BytesIO(content), formats=FORMATS).size
    except Exception as error:
        raise UnreadableImage(_CORRUPT) from error


def is_image_file(source: ImageSource) -> bool:
    """Only the header is read."""
    with suppress(Exception), Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=FORMATS):
        return True
    return False


def _upright(image: Image.Image, file: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the EXIF again, and fails on tags that a viewer would ignore."""
    with suppress(Exception):
        return image.transpose(Image.Transpose[_TURNS[file.getexif()[ExifTags.Base.Orientation]]])
    return image


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
