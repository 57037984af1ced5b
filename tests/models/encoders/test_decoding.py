import numpy as np
import pillow_heif
import pytest
from PIL import Image

from labelsieve.data.images import UnreadableImage
from labelsieve.encoders.decoding import Preprocessing, decode
from tests.support.files import written
from tests.support.samples import encoded, picture

COLOUR = picture("disc", (30, 20))
GREY = COLOUR.convert("L")


def rotated_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(COLOUR.transpose(Image.Transpose.ROTATE_90), exif=exif)


TWINS = {
    "grey": (encoded(GREY), GREY),
    "palette": (encoded(COLOUR.quantize()), COLOUR.quantize()),
    "rgba": (encoded(COLOUR.convert("RGBA")), COLOUR),
    "cmyk": (encoded(COLOUR.convert("CMYK"), "TIFF"), COLOUR),
    "16-bit": (encoded(Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)), GREY),
    "float": (encoded(Image.fromarray(np.asarray(GREY).astype(np.float32) / 255), "TIFF"), GREY),
    "exif": (rotated_by_exif(), COLOUR),
    "transparent": (encoded(Image.new("RGBA", (4, 4))), Image.new("RGB", (4, 4), "white")),
}


@pytest.mark.parametrize("kind", TWINS)
def test_an_image_decodes_to_its_plain_rgb_twin(kind):
    content, twin = TWINS[kind]
    np.testing.assert_array_equal(decode(content), twin.convert("RGB"))


def test_heic_is_read():
    pixels = np.asarray(decode(written(pillow_heif.from_pillow(COLOUR).save, quality=-1, chroma=444)), dtype=int)
    assert np.abs(pixels - COLOUR).max() <= 3


# A resolution stated as text, beside an orientation of 6.
MISTYPED_EXIF = b"II*\0\x08\0\0\0\x02\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\x1a\x01\x02\0\x03\0\0\0" + b"72" + bytes(6)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("exif", "size"), [(b"rubbish", (30, 20)), (b"II*\0\xff", (30, 20)), (MISTYPED_EXIF, (20, 30))]
)
def test_odd_exif_does_not_spoil_a_sound_image(file_format, exif, size):
    assert decode(encoded(COLOUR, file_format, exif=b"Exif\0\0" + exif)).size == size


def test_an_image_with_too_many_pixels_is_not_decoded():
    with pytest.raises(UnreadableImage, match="120,000,000 pixels"):
        decode(b"P5 20000 20000 255 ")


@pytest.mark.parametrize(("size", "shape"), [((1, 1), (8, 8)), ((40, 30), (30, 40)), ((4000, 3), (8, 256))])
def test_an_image_keeps_its_own_size_within_the_bounds(size, shape):
    assert Preprocessing(8, 256).pixels_of(encoded(Image.new("RGB", size))).shape == (*shape, 3)


def test_a_large_jpeg_is_decoded_small_and_gives_nearly_the_pixels_of_its_twin():
    exif = Image.Exif()
    exif[0x0112] = 6
    content = encoded(COLOUR.resize((1600, 1200), Image.Resampling.BICUBIC), "JPEG", exif=exif)
    quick, full = (Preprocessing(32, 32).pixels_of(one).astype(int) for one in (content, encoded(decode(content))))
    assert decode(content, enough_side=64).size == (150, 200)
    assert np.abs(quick - full).max() <= 4
