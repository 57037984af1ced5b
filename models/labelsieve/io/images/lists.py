"""A table with a column that names images, or holds them."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from labelsieve.api.results import Notice
from labelsieve.errors import InputError
from labelsieve.io.grid import as_texts, holds_files, is_text
from labelsieve.io.images.image_set import ImageFiles, has_image_ending, splits_in
from labelsieve.io.images.locator import Locator, Placement
from labelsieve.io.labelled_table import ID_NAME
from labelsieve.io.options import TableOptions
from labelsieve.io.spellings import folded
from labelsieve.io.table_file import TableFile

JUDGED_WITHOUT = " The other columns were judged instead."
_NAMED_FOR_IMAGES = re.compile(r"path|file|image|img|photo|picture")
_SPLIT_COLUMNS = ("split", "set", "subset", "partition")
_CELLS_TO_POLL = 100


class ImageColumns:
    """Without the table's `path`, as for an upload, no file is ever looked for."""

    def __init__(self, table: TableFile, path: Path | None, options: TableOptions) -> None:
        self._table, self._locator = table, path and Locator(path)
        ignored = {table.find(name) for name in options.ignore}
        asked = None if options.images is None else table.find(options.images)
        columns = [at for at in range(len(table.names)) if at not in ignored] if asked is None else [asked]
        self._placements = {at: self._place(at) for at in columns if at == asked or self._may_name_images(at)}
        usable = [
            at for at in columns if self._holds_images(at) or (at in self._placements and self._placements[at].found)
        ]
        usable = [at for at in usable if folded(table.names[at]) == "path"] or usable
        if len(usable) > 1:
            names = " and ".join(repr(table.names[at]) for at in usable[:4])
            raise InputError(f"The columns {names} each have images; name the one to judge with --images.")
        self.column = next(iter(usable), None)
        self._unfound = next((at for at in self._placements if at == asked or self._has_image_endings(at)), None)
        self._is_meant = asked is not None or (
            self._unfound is not None and folded(table.names[self._unfound]) == "path"
        )

    @property
    def describing(self) -> dict[int, str]:
        """The columns that say where the images are, and so are no features."""
        splits = {self._table.find(name): "the split" for name in _SPLIT_COLUMNS if self._table.has(name)}
        paths = (at for at in range(len(self._table.names)) if at == self.column or self._has_image_endings(at))
        return splits | dict.fromkeys(paths, "images")

    def unfound(self) -> list[Notice]:
        """Where a column names images that are not there. Only a table with more to judge by can go on without them."""
        if self.column is not None or self._unfound is None:
            return []
        name, cell = self._table.names[self._unfound], next(filter(None, self._cells(self._unfound)), "")
        cause = "was not found beside the list" if self._locator else "cannot be opened from an upload"
        remedy = "put the list in the folder that its paths lead from" if self._locator else "use `labelsieve detect`"
        message = f"Column {name!r} names images, but {cell[:200]!r} {cause}; {remedy}."
        if self._is_meant or len(self._table.names) == 2:
            raise InputError(message)
        return [Notice("images_not_found", message + JUDGED_WITHOUT)]

    def read(self) -> ImageFiles | None:
        if self.column is None:
            return None
        table, cells = self._table, self._table.grid.columns[self.column]
        if holds_files(cells):
            is_struct = pa.types.is_struct(cells.type)
            paths = as_texts(cells).to_pylist() if is_struct and "path" in cells.type.names else [""] * table.rows
            contents = (pc.struct_field(cells, "bytes") if is_struct else cells).to_pylist()
            names = [path or f"row {row}" for row, path in enumerate(paths, 1)]
            return ImageFiles(names=names, sources=[one or b"" for one in contents], splits=self._splits(names))
        assert self._locator
        names, placement = self._cells(self.column), self._placements[self.column]
        sources, assumed = self._locator.paths(names, placement), self._locator.assumed(placement)
        return ImageFiles(names=names, sources=sources, splits=self._splits(names), assumed=assumed)

    def _splits(self, names: list[str]) -> list[str | None] | None:
        column = next(filter(self._table.has, _SPLIT_COLUMNS), None)
        return splits_in(names) if column is None else [one or None for one in self._cells(self._table.find(column))]

    def _cells(self, column: int) -> list[str]:
        return list(self._table.texts(column).to_pylist())

    def _place(self, column: int) -> Placement:
        if not self._locator or holds_files(self._table.grid.columns[column]):
            return Placement(())
        return self._locator.place(self._cells(column))

    def _holds_images(self, column: int) -> bool:
        from labelsieve.encoders.decoding import is_image_file

        if not holds_files(cells := self._table.grid.columns[column]):
            return False
        contents = (pc.struct_field(cells, "bytes") if pa.types.is_struct(cells.type) else cells)[:_CELLS_TO_POLL]
        return any(map(is_image_file, contents.drop_null().to_pylist()))

    def _has_image_endings(self, column: int) -> bool:
        cells = self._table.grid.columns[column]
        return is_text(cells) and any(map(has_image_ending, as_texts(cells[:_CELLS_TO_POLL]).to_pylist()))

    def _may_name_images(self, column: int) -> bool:
        """Without endings, it takes the column's name to say so."""
        name, cells = self._table.names[column], self._table.grid.columns[column]
        if len(self._table.names) == 2 and (ID_NAME.fullmatch(name) or not self._table.grid.has_header):
            return self._has_image_endings(column) or (column == 0 and (is_text(cells) or self._table.grid.has_header))
        return self._has_image_endings(column) or (is_text(cells) and bool(_NAMED_FOR_IMAGES.search(folded(name))))
