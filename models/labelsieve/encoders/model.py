"""A trained model or a backbone, run by onnxruntime."""

import hashlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.decoding import Pixels
from labelsieve.errors import InputError, ModelError

_ONLY_FATAL_LOGS = 4


class ImageModel:
    """One ONNX file. Any number of threads may use it at once."""

    def __init__(self, path: str | Path) -> None:
        import onnxruntime  # late, so that the package has turned its telemetry off

        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise ModelError(f"The model cannot be read ({error.strerror}); check its path.") from error
        options = onnxruntime.SessionOptions()
        # Images run side by side on our own threads, which follow the container's limit and do not spin.
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL_LOGS
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError("The model is not a whole ONNX file; train or copy it again.") from error
        self.card = ModelCard.from_metadata(self._session.get_modelmeta().custom_metadata_map)
        self.output_width: int = self._session.get_outputs()[0].shape[1]
        self.hash = hashlib.sha256(content).hexdigest()

    @property
    def is_backbone(self) -> bool:
        return self.card.cut is None

    def require_backbone(self) -> None:
        if not self.is_backbone:
            raise InputError("model is a trained classifier; use a backbone, as from `labelsieve export-backbone`.")

    def run(self, pixels: Pixels) -> NDArray[np.float32]:
        """The output for one image. In a batch its last digits would depend on the images beside it."""
        [batch] = self._session.run(None, {"images": self.card.preprocessing.normalised(pixels[None])})
        return np.asarray(batch[0])
