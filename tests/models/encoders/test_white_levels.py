import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from labelsieve import ImageModel, detect_label_noise
from labelsieve.encoders.decoding import decode
from labelsieve.encoders.white_levels import white_levels_of
from labelsieve_client import Client
from tests.support.samples import encoded, picture

BRIGHT = np.asarray(picture("disc").convert("L")).copy()
BRIGHT[0, 0] = 255
SET = [BRIGHT, BRIGHT // 10]


def deep(pixels, white):
    if isinstance(white, float):
        return encoded(Image.fromarray((pixels / 255 * white).astype(np.float32)), "TIFF")
    return encoded(Image.fromarray((pixels / 255 * white).round().astype(np.uint16)))


def colour_png(values):
    """Pillow cannot write 16-bit colour."""
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    chunks = b"IHDR" + struct.pack(">IIBBBBB", *values.shape[1::-1], 16, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows)
    framed = (struct.pack(">I", len(one) - 4) + one + struct.pack(">I", zlib.crc32(one)) for one in (*chunks, b"IEND"))
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize("white", [1023, 4095, 65535, 1.0, 255.0, 1e6])
def test_one_scale_serves_the_set_so_a_dark_image_stays_dark(white):
    contents = [deep(pixels, white) for pixels in SET]
    for content, pixels in zip(contents, SET, strict=True):
        np.testing.assert_array_equal(decode(content, white=white_levels_of(contents)).convert("L"), pixels)


def test_twelve_bit_colour_keeps_its_lower_bits():
    pixels = np.asarray(picture("disc"))
    np.testing.assert_array_equal(decode(colour_png((pixels / 255 * 4095).round())), pixels)


def test_a_deep_set_scores_like_its_plain_twin_even_when_sent_in_parts(backbone_path, service, monkeypatch):
    pixels = [np.asarray(picture(["disc", "stripes"][row % 2], seed=row).convert("L")) for row in range(16)]
    pixels = [one // (1 if row < 4 else 6) for row, one in enumerate(pixels)]
    labels, contents = ["disc", "stripes"] * 8, [deep(one, 4095) for one in pixels]
    plain = [encoded(Image.fromarray(one)) for one in pixels]
    expected = detect_label_noise(labels, images=plain, model=ImageModel(backbone_path))
    monkeypatch.setattr("labelsieve_client.parts.CHUNK_IMAGES", 4)
    with Client(service.target) as client:
        answered = client.detect_label_noise(labels, images=contents, model="dino")
    np.testing.assert_allclose(answered.score, expected.score, atol=1e-4)
