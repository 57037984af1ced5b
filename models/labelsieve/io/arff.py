"""Weka's ARFF, dense or sparse."""

import re
from functools import partial

import arff
import numpy as np
import pyarrow as pa

from labelsieve.errors import InputError
from labelsieve.io.delimited_cells import cells_of
from labelsieve.io.grid import Edit, Grid
from labelsieve.io.sizes import check_size
from labelsieve.io.text import TextFile
from labelsieve.io.typed import typed_grid
from labelsieve.limits import Limits

START = re.compile(rb"(?:\s*%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)
# The library knows no dates. As strings they are recognised later.
_DATE_TYPE = re.compile(r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.IGNORECASE)
_SPARSE_PAIR = re.compile(r"""(\d+)\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,}\s]+)""")


def read_arff(file: TextFile, limits: Limits) -> Grid:
    starts = [line.lstrip()[:5].lower() for line in file.lines()]
    first = starts.index("@data") + 1 if "@data" in starts else len(starts)
    lines = np.array([at + 1 for at in range(first, len(starts)) if starts[at][:1] not in ("", "%")], dtype=np.intp)
    check_size(len(lines), len(lines) * starts.count("@attr"), limits)
    try:
        content = arff.load(_DATE_TYPE.sub(r"\1string", line.strip()) for line in file.lines())
    except (arff.ArffException, ValueError, IndexError) as error:
        line = getattr(error, "line", first)
        raise InputError(f"Line {line} does not fit the ARFF file's attributes; mend it, or save it as CSV.") from None
    columns = (
        (name, pa.chunked_array([[row[at] for row in content["data"]]]))
        for at, (name, _) in enumerate(content["attributes"])
    )
    return typed_grid(
        columns, lines, partial(file.rewritten, lines, lines, edited=partial(_edited, content["attributes"])), limits
    )


def _edited(attributes: list[tuple[str, str | list[str]]], line: str, edit: Edit) -> str:
    name, values = attributes[edit.column]
    if isinstance(values, list) and edit.value is not None and edit.text not in values:
        raise InputError(f"The attribute {name!r} has no value {edit.text!r}; add it to the ARFF file's header.")
    text = "?" if edit.value is None else arff.encode_string(edit.text)
    if not line.lstrip().startswith("{"):
        cells = cells_of(line, ",", "'\"")
        return ",".join([*cells[: edit.column], text, *cells[edit.column + 1 :]])
    pairs = {int(index): value for index, value in _SPARSE_PAIR.findall(line)} | {edit.column: text}
    return "{" + ", ".join(f"{index} {pairs[index]}" for index in sorted(pairs)) + line[line.rindex("}") :]
