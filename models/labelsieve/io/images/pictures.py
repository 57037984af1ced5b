"""An item's picture, drawn anew, so that a browser sees what the model saw and never the file itself."""

import io

from PIL import Image, ImageDraw, ImageOps

from labelsieve.data.images import UnreadableImage, content_of
from labelsieve.encoders.decoding import decode
from labelsieve.io.images.boxes import picture_of
from labelsieve.io.images.image_set import ImageFiles, ImageSet

SMALL_SIDE, LARGE_SIDE = 256, 1600
_MOST_SIDE_TO_ENLARGE_TO = 640


def picture(images: ImageFiles, row: int, side: int) -> bytes | None:
    """A JPEG file. Large, a box is outlined in its whole picture."""
    box = images.boxes[row] if side > SMALL_SIDE and isinstance(images, ImageSet) and images.boxes else None
    try:
        image = picture_of(box) if box else decode(content_of(images.sources[row]), enough_side=side)
    except UnreadableImage:
        return None
    side = min(side, max(_MOST_SIDE_TO_ENLARGE_TO, *image.size))
    resample = Image.Resampling.NEAREST if 4 * max(image.size) < side else Image.Resampling.BICUBIC
    scale = side / max(image.size)
    image = ImageOps.fit(image, (max(1, round(image.width * scale)), max(1, round(image.height * scale))), resample)
    if box:
        left, top, right, bottom = (share * size for share, size in zip(box.corners, image.size * 2, strict=True))
        for colour, width in (("white", 5), ("orangered", 3)):
            corners = min(left, right), min(top, bottom), max(left, right), max(top, bottom)
            ImageDraw.Draw(image).rectangle(corners, outline=colour, width=width)
    image.save(content := io.BytesIO(), "JPEG", quality=85)
    return content.getvalue()
