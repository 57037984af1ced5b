"""A column of cells as sets of tags."""

import ast
import re
import warnings
from itertools import chain, islice

import pyarrow as pa

from labelsieve.api.results import Notice
from labelsieve.errors import InputError
from labelsieve.io.class_names import class_names
from labelsieve.io.grid import TEXT
from labelsieve.phrases import quoted

# As JSON and Python write a list of texts or whole numbers. An interval such as [1, 5) is none.
LIST = re.compile(r"""\[\s*(?:\]$|['"]|None|null|-?\d+\s*(?:\]$|,(?!.*\)$)))""")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def holds_lists(sample: pa.Array) -> bool:
    """`sample` has the starts of some cells."""
    return sum(bool(LIST.match(cell)) for cell in sample.to_pylist()) > len(sample) / 2


def tag_sets(
    cells: pa.ChunkedArray, separator: str | None, *, is_exact: bool
) -> tuple[list[list[str] | None], list[Notice]]:
    """With a separator, an empty cell has no tags. Among lists, it is no label."""
    if separator == "":
        raise InputError("--tags is empty; give what stands between the tags, such as a comma.")
    coded = cells.combine_chunks().dictionary_encode()
    parsed = [_tags_in(cell, separator) for cell in coded.dictionary.to_pylist()]
    if separator is None and set(chain.from_iterable(filter(None, parsed))) == {"0", "1"}:
        raise InputError("The labels are lists of 0 and 1; write each row's class instead, or the names of its tags.")
    sets = [parsed[code] for code in coded.indices.to_pylist()]
    flat = pa.chunked_array([list(chain.from_iterable(filter(None, sets)))], TEXT)
    read = class_names(flat, is_exact=is_exact, is_typed=True)
    names = iter(read.names)
    return [one and list(dict.fromkeys(filter(None, islice(names, len(one))))) for one in sets], read.assumed


def _tags_in(cell: str, separator: str | None) -> list[str] | None:
    if LIST.match(cell):
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes that only JSON has
                # numpy writes no commas
                tags = [ast.literal_eval(one) for one in _QUOTED.findall(cell)] or ast.literal_eval(cell)
            return [
                str(tag).encode("utf-16", "surrogatepass").decode("utf-16").strip() for tag in tags if tag is not None
            ]
        except (ValueError, SyntaxError):
            pass
    if separator is not None:
        return [tag.strip() for tag in cell.split(separator) if tag.strip()]
    if cell:
        raise InputError(f"The label {quoted(cell)} is not a list, as the others are; write it as one.")
    return None
