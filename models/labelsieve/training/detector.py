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
    if recipe == "auto":
        options.setdefault("epochs", AUTO_EPOCHS_A_ROUND)

    def detect(labels: Labels, confirmed: Mask) -> Detection:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "round.onnx")
            # A new seed each round, or the same wrong labels would escape in the same way.
            train(images, labels, path, recipe=recipe, seed=seed + int(confirmed.sum()), confirmed=confirmed, **options)
            return detect_label_noise(labels, images=images, model=ImageModel(path))

    return detect
