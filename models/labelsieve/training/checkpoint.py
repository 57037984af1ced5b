"""The state of a training run between epochs, so that a killed job resumes."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from labelsieve.atomic import write_atomically

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Checkpoint:
    """`run` names the images, labels and options. A file from any other run is ignored, and replaced."""

    path: Path
    run: str

    def save(self, state: dict[str, Any]) -> None:
        content = io.BytesIO()
        torch.save({"format_version": FORMAT_VERSION, "run": self.run, "state": state}, content)
        write_atomically(self.path, content.getvalue())

    def load(self) -> dict[str, Any] | None:
        try:
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
            return saved["state"] if (saved["format_version"], saved["run"]) == (FORMAT_VERSION, self.run) else None
        except Exception:  # absent or damaged: training starts afresh either way
            return None
