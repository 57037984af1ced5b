"""Find the wrong labels in training data: numpy in, dataclasses out."""

import os

from labelsieve.classification.operation import detect_label_noise
from labelsieve.cleaning import clean_labels, probe_detector
from labelsieve.errors import InputError, LabelSieveError, ModelError
from labelsieve.images.embedding import embed_images
from labelsieve.images.model import ImageModel
from labelsieve.regression.operations import estimate_noise, filter_regression
from labelsieve.results import VERSION as __version__
from labelsieve.results import Detection, NoiseEstimate, RegressionFilter
from labelsieve.sampler import LabelNoiseFilter

# These libraries report usage to their vendors unless this is set first. No module above imports them at load time.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "Detection",
    "ImageModel",
    "InputError",
    "LabelNoiseFilter",
    "LabelSieveError",
    "ModelError",
    "NoiseEstimate",
    "RegressionFilter",
    "__version__",
    "clean_labels",
    "detect_label_noise",
    "embed_images",
    "estimate_noise",
    "filter_regression",
    "probe_detector",
]
