"""The models that a service can use, by name."""

from pathlib import Path

from labelsieve.encoders.model import ImageModel, load_model
from labelsieve.encoders.text_model import TextModel
from labelsieve.errors import ModelError
from labelsieve_service.errors import ModelNotFoundError

_NAMES_TO_LIST = 20


class ModelFolder:
    """Loads a model when it is first asked for, and again when its file changes."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._loaded: dict[str, tuple[tuple[int, int, int], ImageModel | TextModel]] = {}

    def load(self, name: str) -> ImageModel | TextModel:
        # A name is looked up in the listing and never joined to a path, so it cannot leave the folder.
        files = self._files()
        if name not in files:
            raise ModelNotFoundError(self._not_found(list(files)))
        try:
            status = files[name].stat()
        except OSError as error:
            raise ModelNotFoundError(self._not_found([])) from error
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        self._loaded = {known: entry for known, entry in self._loaded.items() if known in files}
        if name not in self._loaded or self._loaded[name][0] != stamp:
            self._loaded[name] = stamp, load_model(files[name])
        return self._loaded[name][1]

    def describe(self) -> list[dict[str, object]]:
        described: list[dict[str, object]] = []
        for name in self._files():
            try:
                model = self.load(name)
                kind, classes = "text encoder", []
                if isinstance(model, ImageModel):
                    kind, classes = "backbone" if model.is_backbone else "classifier", model.card.classes
                described.append(
                    {
                        "name": name,
                        "kind": kind,
                        "hash": model.hash,
                        "classes": classes,
                        "training": model.card.training,
                    }
                )
            except (ModelError, ModelNotFoundError) as error:
                described.append({"name": name, "error": str(error)})
        return described

    def _files(self) -> dict[str, Path]:
        paths = sorted(self._folder.glob("*.onnx")) if self._folder else []
        return {path.stem: path for path in paths if path.is_file() and not path.name.startswith(".")}

    def _not_found(self, names: list[str]) -> str:
        if self._folder is None:
            return "model cannot be found, because the service has no model folder; start it with --model-dir."
        if not names:
            return "model is not in the model folder; put a file from `labelsieve train` there."
        return f"model is not in the model folder; choose one of: {', '.join(names[:_NAMES_TO_LIST])}."
