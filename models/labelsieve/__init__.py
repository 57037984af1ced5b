"""Find the wrong labels in training data: numpy in, dataclasses out."""

import os

from labelsieve.classification.operation import detect_label_noise
from labelsieve.cleaning import clean_labels
from labelsieve.errors import InputError, LabelSieveError, ModelError
from labelsieve.images.model import ImageModel
from labelsieve.regression.operations import estimate_noise, filter_regression
from labelsieve.results import VERSION as __version__
from labelsieve.results import Detection, NoiseEstimate, RegressionFilter
from labelsieve.sampler import LabelNoiseFilter

# onnxruntime reports usage to its vendor unless this is set first. No module above imports it at load time.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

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
    "estimate_noise",
    "filter_regression",
]
