"""Finding the images that a list names, though it was made on another machine or leaves their folder out."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from labelsieve.api.results import Notice
from labelsieve.errors import InputError
from labelsieve.io.images.image_set import has_image_ending, is_visible
from labelsieve.io.spellings import folded

_CELLS_TO_TRY = 40
_NEARLY_ALL = 0.9
_ABSOLUTE = re.compile(r"[\\/]|[A-Za-z][A-Za-z0-9+]*:[\\/]")


@dataclass(frozen=True)
class Placement:
    """Paths lead from one of `roots`, once their first `skipped` parts are dropped. `found` is the share that do."""

    roots: tuple[Path, ...]
    skipped: int = 0
    found: float = 0


class Locator:
    def __init__(self, file: Path) -> None:
        self._file, self._folder = file, file.parent
        self._entries: dict[tuple[Path, ...], dict[str, list[Path]]] = {}

    def place(self, cells: Sequence[str]) -> Placement:
        """One placement serves the whole list, so a missing file is never replaced by its namesake elsewhere."""
        present = [cell for cell in cells if cell]
        sample, best = present[:: 1 + len(present) // _CELLS_TO_TRY], Placement((self._folder,))
        for rivals in self._placements(present) if present else ():
            tried = [Placement(one.roots, one.skipped, self._share_found(sample, one)) for one in rivals]
            tried.sort(key=lambda one: (-one.found, not self._is_named_for(one.roots[0])))
            if tried and tried[0].found >= _NEARLY_ALL:
                self._check_no_rival(tried, sample[0])
                return tried[0]
            best = max([best, *tried], key=lambda one: one.found)
        return best

    def paths(self, cells: Sequence[str], placement: Placement) -> list[Path]:
        """A file that is not found keeps the path that it should have."""
        return [self._find(cell, placement) or placement.roots[0] / "/".join(_parts(cell)) for cell in cells]

    def assumed(self, placement: Placement) -> list[Notice]:
        if placement.roots == (self._folder,) and not placement.skipped:
            return []
        where = placement.roots[0] if len(placement.roots) == 1 else f"the folders in {self._folder}"
        return [Notice("image_paths", f"The paths do not lead from the list's folder; found their files in {where}.")]

    def _placements(self, cells: list[str]) -> Iterator[list[Placement]]:
        """The nearest come first. Those that come together are rivals."""
        yield [Placement((self._folder,))]
        if _ABSOLUTE.match(cells[0]):
            shared = len(os.path.commonprefix([_parts(cell)[:-1] for cell in cells]))  # noqa: RUF071
            yield from ([Placement((self._folder,), skipped)] for skipped in range(1, shared + 1))
            return
        above = self._folder.absolute().parent
        inside = [*_subfolders(self._folder), *_subfolders(self._folder / "images")]
        beside = [*_subfolders(above), *_subfolders(above / "images")]
        yield [Placement((root,)) for root in inside]
        yield [Placement((root,)) for root in (above, above / "images", *filter(self._is_named_for, beside))]
        yield [Placement(tuple(inside))] * bool(inside)

    def _is_named_for(self, root: Path) -> bool:
        """As the folder train is for train.csv and for instances_train.json."""
        words = re.split(r"[\W_]+", folded(self._file.stem))
        return bool({folded(root.name), folded(root.name).removesuffix("_images")} & {*words, folded(self._file.stem)})

    def _check_no_rival(self, tried: list[Placement], cell: str) -> None:
        if len(tried) > 1 and tried[1].found == tried[0].found and not self._is_named_for(tried[0].roots[0]):
            first, second = (one.roots[0] for one in tried[:2])
            raise InputError(f"{cell!r} is in both {first} and {second}; write the folder into the list's paths.")

    def _share_found(self, cells: list[str], placement: Placement) -> float:
        return sum(self._find(cell, placement) is not None for cell in cells) / len(cells)

    def _find(self, cell: str, placement: Placement) -> Path | None:
        parts, roots = _parts(cell)[placement.skipped :], placement.roots
        if len(roots) == 1 and os.path.isfile(direct := roots[0] / "/".join(parts)):  # noqa: PTH113 (never raises)
            return direct
        for part in parts:
            entries = self._entries_in(roots)
            found = entries.get(folded(part)) or entries.get(folded(unquote(part))) or []
            if len(found) != 1:
                return None
            roots = (found[0],)
        return roots[0] if parts and roots[0].is_file() else None

    def _entries_in(self, folders: tuple[Path, ...]) -> dict[str, list[Path]]:
        """By name in any letter case and Unicode form and, for an image, also without its ending."""
        if folders not in self._entries:
            entries = self._entries[folders] = defaultdict(list)
            for path in (path for folder in folders for path in _listing(folder)):
                for name in (path.name, path.stem)[: 1 + has_image_ending(path.name)]:
                    entries[folded(name)].append(path)
        return self._entries[folders]


def _parts(cell: str) -> list[str]:
    return [part for part in cell.replace("\0", "").replace("\\", "/").split("/") if part != "."]


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if is_visible(path.name))
    return []


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in _listing(folder) if os.path.isdir(path)]  # noqa: PTH112 (never raises)
