"""From an image file to the pixels that a model takes. Training and scoring share this, so they cannot drift."""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from labelsieve.data.images import UnreadableImage
from labelsieve.limits import Limits

Pixels = NDArray[np.uint8]

# Pillow opens more, but some of the others start outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM", "AVIF")
# With this many times the final size to resize from, a quick decoding gives nearly the pixels of a full one.
_DETAIL_KEPT = 2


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

    def pixels_of(self, content: bytes, most_pixels: int = Limits.pixels) -> Pixels:
        """Height by width by RGB."""
        image = decode(content, _DETAIL_KEPT * self.max_side, most_pixels)
        shrink = min(1.0, self.max_side / max(image.size))
        width, height = (max(self.min_side, round(side * shrink)) for side in image.size)
        return np.asarray(image.resize((width, height), Image.Resampling[self.resample.upper()]))

    def normalised(self, batch: Pixels) -> NDArray[np.float32]:
        mean, std = np.array([self.mean, self.std], dtype=np.float32)
        return np.ascontiguousarray(((batch.astype(np.float32) / 255 - mean) / std).transpose(0, 3, 1, 2))


def decode(content: bytes, enough_side: int | None = None, most_pixels: int = Limits.pixels) -> Image.Image:
    """The image as a person would see it: upright, in 8-bit RGB, over white where it is transparent.

    A JPEG is decoded at down to an eighth of its size, which is far quicker, while both sides reach `enough_side`.
    """
    if not content:
        raise UnreadableImage("The image is empty.")
    too_large = UnreadableImage(f"The image has more than {most_pixels:,} pixels.")
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height <= most_pixels:
            if enough_side:
                image.draft(None, (enough_side, enough_side))
            ImageOps.exif_transpose(image, in_place=True)
            return _as_rgb(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise UnreadableImage(f"The image is corrupt, cut short, or not one of {', '.join(FORMATS)}.") from error
    raise too_large


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip these instead of scaling them
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = 65535 if image.mode.startswith("I;16") else next(w for w in (1, 255, np.inf) if values.max() <= w)
        image = Image.fromarray(np.clip(values * (255 / min(white, 65535)), 0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
