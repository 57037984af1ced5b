"""A review in progress: what is proposed, what was decided, and the training between rounds."""

import logging
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from labelsieve.cleaning import Detector, Labels, propose
from labelsieve.errors import InputError, LabelSieveError
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.spellings import folded
from labelsieve_service.review.corrections import Corrections, Decision, Round, Suspect

logger = logging.getLogger(__name__)


class Session:
    """Every change is written to the corrections file before it takes effect. Any thread may call it."""

    def __init__(self, images: ImageSet, path: Path, per_round: int) -> None:
        self.images, self._path, self._per_round = images, path, per_round
        self.corrections = Corrections.load(path)
        self._index_of = {name: index for index, name in enumerate(images.names)}
        self._classes = sorted({label for label in images.labels if label is not None})
        self._lock = threading.RLock()
        self._activity: str | None = None
        self._error: str | None = None

    def decide(self, index: int, label: str | None) -> None:
        with self._lock:
            suspect = next((suspect for suspect in self._suspects() if self._index_of[suspect.path] == index), None)
            if suspect is None:
                raise InputError("That image is not a suspect of this round; reload the page.")
            given, chosen = str(self.images.labels[index]), None if label is None else self._class_named(label)
            decision = Decision(path=suspect.path, given=given, label=chosen, round=len(self.corrections.rounds))
            self._save(decisions=[*self.corrections.decisions, decision])

    def undo(self) -> None:
        with self._lock:
            decisions = self.corrections.decisions
            if not self._activity and decisions and decisions[-1].round == len(self.corrections.rounds):
                self._save(decisions=decisions[:-1])

    def start_round(self, detector: Detector) -> None:
        with self._lock:
            if not self._activity:
                self._activity, self._error = f"Preparing round {len(self.corrections.rounds) + 1}…", None
                threading.Thread(target=self._prepare_round, args=(detector,), daemon=True).start()

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self._activity = f"Preparing round {len(self.corrections.rounds) + 1}: {stage.lower()}, {done / total:.0%}"

    def view(self) -> dict[str, Any]:
        """All that the page shows."""
        with self._lock:
            rounds, standing = self.corrections.rounds, self.corrections.standing()
            finds = [_finds_of(number, standing.values()) for number in range(1, len(rounds) + 1)]
            suspects = [
                suspect.model_dump()
                | {"index": (index := self._index_of[suspect.path]), "given": self.images.labels[index]}
                | {"decision": _in_words(standing.get(suspect.path))}
                for suspect in self._suspects()
            ]
            is_ready = bool(rounds) and not self._activity
            is_decided = all(suspect["decision"] for suspect in suspects)
            is_done = is_ready and is_decided and not finds[-1]["found"]
            return {
                "activity": self._activity,
                "error": self._error,
                "classes": self._classes,
                "suspects": suspects,
                "rounds": finds,
                "histogram": rounds[-1].histogram if rounds else {},
                "warnings": rounds[-1].warnings if is_ready else [],
                "is_done": is_done,
                "advice": _advice(is_done, is_decided, sum(done["found"] for done in finds)) if is_ready else "",
            }

    def _suspects(self) -> list[Suspect]:
        if self._activity or not self.corrections.rounds:
            return []
        return [suspect for suspect in self.corrections.rounds[-1].suspects if suspect.path in self._index_of]

    def _prepare_round(self, detector: Detector) -> None:
        standing = self.corrections.standing()
        labels: Labels = list(corrected_labels(self.images, self.corrections))
        confirmed = np.array([name in standing for name in self.images.names])
        last = _finds_of(len(self.corrections.rounds), standing.values())
        hit_rate = last["found"] / max(1, last["decided"])
        try:
            detection = detector(labels, confirmed)
            suspects = [
                Suspect(path=self.images.names[row.index], suggested=str(row.suggested), likelihood=row.likelihood)
                for row in propose(detection, labels, confirmed, last_hit_rate=hit_rate)[: self._per_round]
            ]
            histogram = dict(zip(map(str, detection.classes), detection.histogram.tolist(), strict=True))
            warnings = [warning.message for warning in detection.warnings]
            if unread := [row for row in detection.skipped if not confirmed[row.index]]:
                warnings.append(
                    f"Skipped {len(unread):,}, such as {self.images.names[unread[0].index]}: {unread[0].reason}"
                )
            with self._lock:
                self._save(
                    rounds=[*self.corrections.rounds, Round(suspects=suspects, histogram=histogram, warnings=warnings)]
                )
        except (LabelSieveError, OSError) as error:
            self._error = str(error)
        except Exception:
            logger.exception("The round failed.")
            self._error = "The round failed; the terminal has the cause. Your decisions are saved."
        self._activity = None

    def _class_named(self, name: str) -> str:
        matches = (
            [name] if name in self._classes else [other for other in self._classes if folded(other) == folded(name)]
        )
        if len(matches) != 1:
            raise InputError("There is no such class; pick one from the list, or discard the image.")
        return matches[0]

    def _save(self, **changes: Any) -> None:
        changed = self.corrections.model_copy(update=changes)
        changed.save(self._path)
        self.corrections = changed


def corrected_labels(images: ImageSet, corrections: Corrections) -> list[str | None]:
    """None for an image that was discarded, or that never had a label."""
    standing = corrections.standing()
    return [
        standing[name].label if name in standing else given
        for name, given in zip(images.names, images.labels, strict=True)
    ]


def _finds_of(number: int, decisions: Iterable[Decision]) -> dict[str, int]:
    are_wrong = [decision.label != decision.given for decision in decisions if decision.round == number]
    return {"decided": len(are_wrong), "found": sum(are_wrong)}


def _in_words(decision: Decision | None) -> str | None:
    if decision is None:
        return None
    return {None: "Discarded", decision.given: "Kept"}.get(decision.label, f"Now {decision.label}")


def _advice(is_done: bool, is_decided: bool, found: int) -> str:
    if is_done:
        return f"You can stop: this round found nothing wrong. Wrong labels found in all: {found:,}."
    if is_decided:
        return "This round found wrong labels, so another may find more. It learns from your corrections."
    return "The most suspect images come first."
