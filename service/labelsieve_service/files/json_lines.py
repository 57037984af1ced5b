"""JSON Lines: one object a line."""

from collections.abc import Set
from typing import Any

from pydantic_core import from_json

from labelsieve.errors import InputError
from labelsieve_service.files.grid import Grid, records_of
from labelsieve_service.files.limits import check_cells
from labelsieve_service.files.text import TextFile


def read_json_lines(file: TextFile) -> Grid:
    objects: dict[int, dict[str, Any]] = {}
    for number, line in enumerate(file.lines, 1):
        if line.strip():
            try:
                objects[number] = from_json(line, allow_inf_nan=True)
            except ValueError:
                objects[number] = None  # type: ignore[assignment]
            if not isinstance(objects[number], dict):
                raise InputError(f"Line {number} is not a JSON object; write one whole object on each line.")
    names = list(dict.fromkeys(name for fields in objects.values() for name in fields))
    check_cells(len(names) * len(objects))
    lines = [0, *objects]

    def without(dropped: Set[int]) -> bytes:
        dropped_lines = {lines[position] for position in dropped}
        return file.encoded(line for number, line in enumerate(file.lines, 1) if number not in dropped_lines)

    records = records_of((name, [fields.get(name) for fields in objects.values()]) for name in names)
    return Grid(records, lines, without, has_names=True)
