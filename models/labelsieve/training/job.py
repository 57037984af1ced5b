"""The training job: decode, train by a recipe, fit the cut, export."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
import torch

from labelsieve.api.results import Skipped
from labelsieve.arrays import Floats, Mask
from labelsieve.cache import Computation
from labelsieve.data.options import check_whole
from labelsieve.encoders.card import ModelCard
from labelsieve.encoders.model import ImageModel
from labelsieve.errors import InputError
from labelsieve.progress import Progress
from labelsieve.tasks.classes.stored_cut import fit_stored_cut
from labelsieve.threads import each_in_parallel
from labelsieve.training import auto, paper
from labelsieve.training.checkpoint import Checkpoint
from labelsieve.training.devices import device_for, name_of
from labelsieve.training.export import image_graph, write_model
from labelsieve.training.recipe import Job, LossName
from labelsieve.training.training_set import TrainingSet, load_training_set
from labelsieve.version import __version__

RECIPES = {"auto": auto, "paper": paper}
_DIVERGED = "Training diverged; lower the learning rate, or leave it to the recipe."
_TRAINING = Computation(("training/*.py",), ("torch",), is_by_processor=False)


@dataclass(frozen=True)
class TrainingReport:
    card: ModelCard
    skipped: list[Skipped]


def train(
    images: Any,
    labels: Any,
    output: str | Path,
    *,
    recipe: str = "auto",
    loss: LossName = "ce",
    epochs: int | None = None,
    learning_rate: float | None = None,
    flips: bool = True,
    seed: int = 0,
    device: str = "auto",
    confirmed: Mask | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> TrainingReport:
    """Trains ResNet20 on `images` (file contents or paths), and writes the model.

    `auto` keeps a checkpoint beside the output, and resumes from it when called again with the same arguments.
    `flips` lets it mirror images. `confirmed` marks the labels that a person has checked. `device` is cpu, cuda,
    or auto for CUDA where that works; a checkpoint from one resumes on any other.
    """
    _check_options(recipe, loss, epochs, learning_rate, seed)
    chosen, used = RECIPES[recipe], device_for(device)
    training_set = load_training_set(images, labels, chosen.PREPROCESSING)
    options: dict[str, Any] = {
        "loss": loss,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "flips": flips,
        "seed": seed,
    }
    skipped_rows = [row.index for row in training_set.skipped]
    checked = np.zeros(len(training_set), dtype=bool) if confirmed is None else np.delete(confirmed, skipped_rows)
    checkpoint = Checkpoint(
        Path(f"{output}.checkpoint"), run=_TRAINING.key(training_set.digest, recipe, repr(options), checked)
    )
    job = Job(**options, device=used, confirmed=checked, progress=progress, checkpoint=checkpoint)
    with torch.random.fork_rng(devices=[]):  # the caller's generator stays as it was
        torch.default_generator.manual_seed(seed)
        trained = chosen.train(training_set, job)
    if not all(weights.isfinite().all() for weights in trained.scorer.state_dict().values()):
        raise InputError(_DIVERGED)
    graph = image_graph(trained.scorer, training_set.preprocessing, "probabilities")
    graph = trained.quantiser(graph) if trained.quantiser else graph
    if not np.isfinite(probabilities := _as_served(graph, training_set, progress)).all():
        raise InputError(_DIVERGED)

    facts: dict[str, Any] = {
        "recipe": recipe,
        "loss": loss,
        "seed": seed,
        "images": len(training_set),
        "device": used.type,
        "device_name": name_of(used),
    }
    cut = fit_stored_cut(probabilities, training_set.labels, list(training_set.classes))
    card = ModelCard(
        training_set.classes, training_set.preprocessing, cut, {**facts, **trained.facts, "version": __version__}
    )
    write_model(graph, card, Path(output))
    checkpoint.path.unlink(missing_ok=True)
    return TrainingReport(card, training_set.skipped)


def _as_served(graph: onnx.ModelProto, images: TrainingSet, progress: Progress) -> Floats:
    """The cut is fitted on what the file itself will say, which int8 has rounded."""
    with tempfile.TemporaryDirectory() as folder:
        write_model(graph, ModelCard([], images.preprocessing, None, {}), path := Path(folder, "uncut.onnx"))
        model, probabilities = ImageModel(path), np.empty((len(images), len(images.classes)))
    for row, found in enumerate(each_in_parallel(lambda row: model.run(images.image(row)), range(len(images)))):
        probabilities[row] = found
        progress("Scoring", row + 1, len(images))
    return probabilities


def _check_options(recipe: str, loss: str, epochs: int | None, learning_rate: float | None, seed: int) -> None:
    check_whole("seed", seed)
    if recipe not in RECIPES:
        raise InputError(f"recipe is not known; choose {' or '.join(RECIPES)}.")
    if loss not in get_args(LossName):
        raise InputError(f"loss is not known; choose {' or '.join(get_args(LossName))}.")
    if epochs is not None and epochs < 1:
        raise InputError("epochs is not usable; give 1 or more.")
    if learning_rate is not None and not 0 < learning_rate <= 10:
        raise InputError("learning_rate is not usable; give a number above 0, up to 10.")
