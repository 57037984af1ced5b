"""Labelled images, decoded once into a temporary file so that a set need not fit in memory."""

import hashlib
import tempfile
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.results import Skipped
from labelsieve.arrays import Indexes
from labelsieve.data.cells import check_length
from labelsieve.data.class_labels import ClassLabels, check_are_classes, read_class_labels
from labelsieve.data.images import ImageSource, UnreadableImage, content_of, read_image_list
from labelsieve.encoders.decoding import Pixels, Preprocessing
from labelsieve.encoders.white_levels import white_levels_of
from labelsieve.errors import InputError
from labelsieve.threads import in_parallel

_IMAGES_A_ROUND = 512


@dataclass(frozen=True)
class TrainingSet:
    """The usable images. `labels` holds positions in `classes`; `digest` changes when any pixel or label does."""

    preprocessing: Preprocessing
    classes: list[str]
    labels: Indexes
    skipped: list[Skipped]
    digest: str
    pixels: Pixels  # every image, flattened, one after another
    starts: Indexes
    shapes: list[tuple[int, ...]]

    def __len__(self) -> int:
        return len(self.labels)

    def image(self, index: int) -> Pixels:
        return self.pixels[self.starts[index] : self.starts[index + 1]].reshape(self.shapes[index])


def load_training_set(images: Any, labels: Any, preprocessing: Preprocessing) -> TrainingSet:
    given = read_class_labels(labels).values
    sources = read_image_list(images)
    check_length("images", len(sources), len(given))
    preprocessing = replace(preprocessing, white_levels=white_levels_of(sources))

    def pixels_or_reason(source: ImageSource) -> Pixels | str:
        try:
            return preprocessing.pixels_of(content_of(source))
        except UnreadableImage as error:
            return str(error)

    usable, shapes, skipped, digest = [], [], [], hashlib.sha256()
    with tempfile.TemporaryFile() as store:
        for start in range(0, len(sources), _IMAGES_A_ROUND):
            decoded = in_parallel(pixels_or_reason, sources[start : start + _IMAGES_A_ROUND])
            for row, pixels in enumerate(decoded, start):
                if isinstance(pixels, str) or given[row] is None:
                    skipped.append(Skipped(row, pixels if isinstance(pixels, str) else "The label is missing."))
                    continue
                usable.append(given[row])
                shapes.append(pixels.shape)
                store.write(pixels.tobytes())
                digest.update(repr(given[row]).encode() + pixels.tobytes())
        usable_labels = ClassLabels.of(usable)
        classes = [name_of(value) for value in usable_labels.distinct()]
        _check_enough(len(usable), len(classes))
        check_are_classes(usable_labels)
        store.flush()
        stored = np.memmap(store, dtype=np.uint8, mode="r")

    starts = np.cumsum([0, *(np.prod(shape) for shape in shapes)])
    return TrainingSet(
        preprocessing, classes, usable_labels.positions_in(classes), skipped, digest.hexdigest(), stored, starts, shapes
    )


def _check_enough(images: int, classes: int) -> None:
    if classes < 2:
        raise InputError(
            f"There are {images} usable images in {classes} classes; at least 2 images in 2 classes are needed."
        )
