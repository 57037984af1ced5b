"""The cleaning loop, Algorithm 1 of Hayashi and Taguchi: train, propose, take corrections, and train again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from labelsieve.api.declaration import name_of
from labelsieve.api.results import ClassValue, Detection, Embeddings
from labelsieve.arrays import Mask, highest
from labelsieve.data.class_labels import read_class_labels
from labelsieve.data.columns import is_gap
from labelsieve.data.features import read_features
from labelsieve.decide.cuts import Cut
from labelsieve.errors import InputError
from labelsieve.limits import LIBRARY_LIMITS
from labelsieve.pipeline import detect_label_noise

_PROPOSALS_OF_A_WEAK_MODEL = 100

Labels = list[ClassValue | None]
# Trains on the labels as they stand, and judges them. The mask marks those that a person has checked.
Detector = Callable[[Labels, Mask], Detection]


@dataclass(frozen=True)
class Proposal:
    index: int
    label: ClassValue
    suggested: ClassValue
    likelihood: float
    score: float


# Answers, by index, with the right class for each proposal that it has checked, or None to discard the row.
Corrector = Callable[[list[Proposal]], Mapping[int, ClassValue | None]]


@dataclass(frozen=True)
class Round:
    proposals: list[Proposal]
    corrections: dict[int, ClassValue | None]


@dataclass(frozen=True)
class Cleaned:
    """`labels` has None for a discarded row. `converged` is false where `max_rounds` ended the loop."""

    labels: Labels
    confirmed: Mask
    rounds: list[Round]
    converged: bool


def clean_labels(
    labels: Any,
    detector: Detector,
    corrector: Corrector,
    *,
    threshold: float | None = None,
    top_k: int | None = None,
    max_rounds: int = 20,
) -> Cleaned:
    """Repeats until a round finds nothing wrong. A label that the corrector has answered is never proposed again."""
    Cut(threshold=threshold, top_k=top_k)  # refuses a bad one before any training
    current = read_class_labels(labels).values
    confirmed = np.zeros(len(current), dtype=bool)
    rounds: list[Round] = []
    hit_rate = 0.0
    while len(rounds) < max_rounds:
        detection = detector(list(current), confirmed.copy())
        proposals = propose(detection, current, confirmed, threshold, top_k, last_hit_rate=hit_rate)
        answers = _checked(corrector(proposals), proposals) if proposals else {}
        corrections = {index: label for index, label in answers.items() if not _is_same(label, current[index])}
        rounds.append(Round(proposals, corrections))
        hit_rate = len(corrections) / max(1, len(answers))
        confirmed[list(answers)] = True
        for index, label in corrections.items():
            current[index] = label
        if not corrections:
            return Cleaned(current, confirmed, rounds, converged=True)
    return Cleaned(current, confirmed, rounds, converged=False)


def probe_detector(features: Any, *, groups: Any = None, seed: int = 0) -> Detector:
    """Refits a classifier on table rows, or on what `embed_images` gave. A row of nothing but NaN is not judged."""
    if isinstance(features, Embeddings):
        return lambda labels, confirmed: detect_label_noise(
            labels, embeddings=features, groups=groups, confirmed=confirmed, seed=seed
        )

    def detect(labels: Labels, confirmed: Mask) -> Detection:
        table = read_features(features, len(labels), LIBRARY_LIMITS)
        is_empty = np.logical_and.reduce(list(map(is_gap, table.columns)))
        usable = np.where(is_empty, np.array(None), np.array(labels, dtype=object))
        return detect_label_noise(usable, features=features, groups=groups, confirmed=confirmed, seed=seed)

    return detect


def propose(
    detection: Detection,
    labels: Labels,
    confirmed: Mask,
    threshold: float | None = None,
    top_k: int | None = None,
    *,
    last_hit_rate: float = 0.0,
) -> list[Proposal]:
    """The suspects that nobody has checked yet, worst first.

    `last_hit_rate` is the share of the last round's answers that found a label wrong.
    """
    is_open = (detection.score > 0.5) & ~confirmed  # above one half, the prediction differs from the label
    if threshold is not None:
        chosen = is_open & (detection.likelihood >= threshold)
    elif top_k is not None:
        chosen = highest(detection.likelihood, top_k, among=is_open)
    elif last_hit_rate >= 0.5:
        # With the plain errors mended, the rest lie where the model is unsure, and the cut would see a clean set.
        chosen = is_open
    else:
        chosen = is_open & detection.doubtful
        # A person can tell where a weak model cannot, and silence would pass for "clean".
        if not chosen.any() and any(warning.code == "weak_model" for warning in detection.warnings):
            chosen = highest(detection.score, _PROPOSALS_OF_A_WEAK_MODEL, among=is_open)
    proposals = [
        Proposal(row, label, detection.suggested[row], float(detection.likelihood[row]), float(detection.score[row]))
        for row in np.flatnonzero(chosen).tolist()
        if (label := labels[row]) is not None
    ]
    return sorted(proposals, key=lambda proposal: -proposal.score)


def _checked(answers: object, proposals: Sequence[Proposal]) -> dict[int, ClassValue | None]:
    if not isinstance(answers, Mapping) or not set(answers) <= {proposal.index for proposal in proposals}:
        raise InputError("The corrector's answer is not usable; return a dict from proposals' indexes to classes.")
    return dict(zip(map(int, answers), read_class_labels(list(answers.values())).values, strict=True))


def _is_same(answer: ClassValue | None, label: ClassValue | None) -> bool:
    return answer is not None and label is not None and name_of(answer) == name_of(label)
