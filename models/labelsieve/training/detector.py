"""ResNet20 as the cleaning loop's detector."""

import tempfile
from pathlib import Path
from typing import Any

from labelsieve.api.results import Detection
from labelsieve.arrays import Mask
from labelsieve.cleaning import Detector, Labels
from labelsieve.encoders.model import ImageModel
from labelsieve.pipeline import detect_label_noise
from labelsieve.training.job import train

# A person waits for each round, and what one round misses the next can find.
AUTO_EPOCHS_A_ROUND = 10


def resnet20_detector(images: Any, *, recipe: str = "auto", seed: int = 0, **options: Any) -> Detector:
    """Trains afresh each round, with `train`'s options."""
    images = list(images)

    def detect(labels: Labels, confirmed: Mask) -> Detection:
        model = model_for_a_round(images, labels, confirmed, recipe=recipe, seed=seed, **options)
        return detect_label_noise(labels, images=images, model=model)

    return detect


def model_for_a_round(
    images: Any, labels: Any, confirmed: Mask, *, recipe: str, seed: int, **options: Any
) -> ImageModel:
    if recipe == "auto":
        options.setdefault("epochs", AUTO_EPOCHS_A_ROUND)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "round.onnx")
        # A new seed each round, or the same wrong labels would escape in the same way.
        train(images, labels, path, recipe=recipe, seed=seed + int(confirmed.sum()), confirmed=confirmed, **options)
        return ImageModel(path)
