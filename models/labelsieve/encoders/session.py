"""One ONNX file, loaded by onnxruntime. Its metadata says what kind of model it is."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from labelsieve.errors import ModelError

FORMAT_VERSION = 1
_PREFIX = "labelsieve."
_ONLY_FATAL_LOGS = 4


class Session:
    """Any number of threads may use it at once."""

    def __init__(self, path: str | Path) -> None:
        import onnxruntime  # late, so that the package has turned its telemetry off

        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise ModelError(f"The model cannot be read ({error.strerror}); check its path.") from error
        options = onnxruntime.SessionOptions()
        # Inputs run side by side on our own threads, which follow the container's limit and do not spin.
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL_LOGS
        try:
            self.graph = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError("The model is not a whole ONNX file; train or copy it again.") from error
        self.fields = fields_in(self.graph.get_modelmeta().custom_metadata_map)
        self.output_width: int = self.graph.get_outputs()[0].shape[-1]
        self.hash = hashlib.sha256(content).hexdigest()


def as_metadata(fields: Mapping[str, Any]) -> dict[str, str]:
    return {_PREFIX + name: json.dumps(value) for name, value in {"format_version": FORMAT_VERSION, **fields}.items()}


def fields_in(metadata: Mapping[str, str]) -> dict[str, Any]:
    entries = {name.removeprefix(_PREFIX): text for name, text in metadata.items() if name.startswith(_PREFIX)}
    if "format_version" not in entries:
        raise ModelError(
            "The model has no labelsieve metadata; make it with `labelsieve train` or `labelsieve export-backbone`."
        )
    if entries["format_version"] != str(FORMAT_VERSION):
        raise ModelError(f"The model's format is newer than version {FORMAT_VERSION}; upgrade labelsieve.")
    try:
        return {name: json.loads(text) for name, text in entries.items()}
    except json.JSONDecodeError as error:
        raise damaged() from error


def damaged() -> ModelError:
    return ModelError("The model's metadata is damaged; train or copy the model again.")
