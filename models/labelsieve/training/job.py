"""The training job: decode, train by a recipe, fit the cut, export."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch

from labelsieve.classification.cut import fit_cut
from labelsieve.errors import InputError
from labelsieve.images.card import ModelCard
from labelsieve.inputs.options import check_whole
from labelsieve.results import VERSION, Skipped
from labelsieve.training import paper
from labelsieve.training.export import export
from labelsieve.training.recipe import Job, LossName, Progress
from labelsieve.training.training_set import load_training_set

RECIPES = {"paper": paper}


@dataclass(frozen=True)
class TrainingReport:
    card: ModelCard
    skipped: list[Skipped]


def train(
    images: Any,
    labels: Any,
    output: str | Path,
    *,
    recipe: str = "paper",
    loss: LossName = "ce",
    epochs: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    progress: Progress = lambda stage, done, total: None,
) -> TrainingReport:
    """Trains ResNet20 on `images` (file contents or paths), on CUDA where there is one, and writes the model."""
    _check_options(recipe, loss, epochs, learning_rate, seed)
    chosen = RECIPES[recipe]
    training_set = load_training_set(images, labels, chosen.PREPROCESSING)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    job = Job(loss=loss, epochs=epochs, learning_rate=learning_rate, seed=seed, device=device, progress=progress)
    with torch.random.fork_rng(devices=[]):  # the caller's generator stays as it was
        torch.default_generator.manual_seed(seed)
        trained = chosen.train(training_set, job)
    if not np.isfinite(trained.probabilities).all():
        raise InputError("Training diverged; lower the learning rate, or leave it to the recipe.")

    facts: dict[str, Any] = {
        "recipe": recipe,
        "loss": loss,
        "seed": seed,
        "images": len(training_set),
        "device": device.type,
    }
    cut = fit_cut(trained.probabilities, training_set.labels)
    card = ModelCard(training_set.classes, chosen.PREPROCESSING, cut, {**facts, **trained.facts, "version": VERSION})
    export(trained.scorer, card, Path(output))
    return TrainingReport(card, training_set.skipped)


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
