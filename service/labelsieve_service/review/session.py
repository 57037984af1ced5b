"""A review in progress on this machine: the corrections file, and the round that is being prepared."""

import logging
import threading
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from labelsieve.atomic import write_atomically
from labelsieve.errors import InputError, LabelSieveError
from labelsieve.progress import Progress, reporting_to
from labelsieve.review.corrections import Corrections, Decision, Round
from labelsieve.review.opening import Review
from labelsieve.review.view import view_of

logger = logging.getLogger(__name__)


class Change(BaseModel):
    """It holds only while the row's decision is the one whose stamp is `expected`. No `decision` withdraws that."""

    row: int
    expected: str | None
    decision: Decision | None


class Changes(BaseModel):
    edition: str
    changes: list[Change]


class _Cancelled(Exception):
    pass


class Session:
    """Every change is written to the corrections file before it takes effect. Any thread may call it."""

    review: Review

    def __init__(
        self,
        review: Review,
        name: str,
        path: Path,
        mode: int,
        reopen: Callable[[Corrections], Review],
        judge_round: Callable[[Review, Progress], Round],
    ) -> None:
        self._path, self._mode, self._reopen, self._judge_round = path, mode, reopen, judge_round
        self._name = name
        self._lock, self._working = threading.RLock(), threading.Lock()
        self._activity: dict[str, Any] | None = None
        self._error: str | None = None
        self._revision = 0
        self._adopt(review)

    def state(self, known_revision: int | None) -> dict[str, Any]:
        """What changes often. The rest is in `view`."""
        with self._lock:
            is_known = known_revision == self._revision
            decisions = None if is_known else [vars(one) for one in self.review.corrections.decisions]
            stamps = {"revision": self._revision, "view_id": self._view_id}
            return stamps | {"decisions": decisions, "activity": self._activity, "error": self._error}

    def view(self) -> dict[str, Any]:
        with self._lock:
            review, view_id = self.review, self._view_id
        view = view_of(review, lambda row: f"pictures/{review.items.item(row).content}/{row}")
        return view | {"id": view_id, "name": self._name}

    def change(self, asked: Changes) -> int:
        """Returns how many of the changes another tab had overtaken."""
        with self._lock:
            if asked.edition != self.review.items.edition:
                return len(asked.changes)
            decisions = self.review.corrections.decisions
            by_row = {one.stamp if one.row is None else one.row: one for one in decisions}
            due = [one for one in asked.changes if one.expected == getattr(by_row.get(one.row), "stamp", None)]
            for change in due:
                if not 0 <= change.row < len(self.review.items.contents):
                    raise InputError("There is no such row; reload the page.")
                if change.decision:
                    by_row[change.row] = change.decision.model_copy(update={"row": change.row})
                else:
                    by_row.pop(change.row, None)
            corrections = self.review.corrections.model_copy(update={"decisions": list(by_row.values())})
            self._save(replace(self.review, corrections=corrections))
            return len(asked.changes) - len(due)

    def reopened(self) -> Review:
        """With the data as it is on disk now. New or changed items start a round."""
        fresh = self._reopen(self.review.corrections)
        with self._lock:
            review, was_checked = fresh.with_decisions_of(self.review), self.review.items.digest == fresh.items.digest
            if review.items.edition != self.review.items.edition or review.corrections != self.review.corrections:
                self._adopt(review)
            self.review = review
            if not was_checked:
                self.start_round()
            return review

    def start_round(self) -> None:
        with self._lock:
            if not self._activity:
                self._activity, self._error = {"stage": "Reading", "share": 0.0}, None
                threading.Thread(target=self._prepare_round, args=(self._activity,), daemon=True).start()

    def cancel_round(self) -> None:
        """The work stops at its next step."""
        with self._lock:
            self._activity = None

    def _prepare_round(self, activity: dict[str, Any]) -> None:
        def tell(stage: str, done: int, total: int) -> None:
            if self._activity is not activity:
                raise _Cancelled
            activity.update(stage=stage, share=done / max(1, total))

        error = None
        try:
            with self._working, reporting_to(tell):
                judged = self._reopen(self.review.corrections)
                new = self._judge_round(judged, tell)
            with self._lock:
                tell("Saving", 0, 1)
                # Another tab may have decided more meanwhile.
                self._adopt(judged.with_decisions_of(self.review).with_round(new))
        except _Cancelled:
            return
        except (LabelSieveError, OSError) as refusal:
            error = str(refusal)
        except Exception:
            logger.exception("The round failed.")
            error = "The round failed; the terminal has the cause. Your decisions are saved."
        with self._lock:
            if self._activity is activity:
                self._activity, self._error = None, error

    def _adopt(self, review: Review) -> None:
        self._save(review)
        self._view_id = uuid.uuid4().hex

    def _save(self, review: Review) -> None:
        write_atomically(self._path, review.corrections.model_dump_json(indent=1).encode(), self._mode)
        self.review, self._revision = review, self._revision + 1
