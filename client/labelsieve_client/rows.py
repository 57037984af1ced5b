"""Lists, arrays and data frames as request fields. The service does the checking, so that errors read the same."""

from typing import Any

from numpy.typing import NDArray

from labelsieve_client.api.arrays import as_numpy, exact_cells, named_columns
from labelsieve_client.cells import as_value
from labelsieve_client.errors import InvalidInputError
from labelsieve_client.packing import pack

_LARGEST_EXACT_INTEGER = 2**53


def rows_field(name: str, values: Any) -> dict[str, Any]:
    """The packed field, or the plain one for rows that do not make an array."""
    if name == "features":
        return _features_field(values)
    array = _key_names(values, name) if name in ("groups", "items", "sources") else as_array(values, name)
    if (packed := pack(array)) is None:
        return {name: list(map(as_value, array))}
    if array.ndim == 2:
        packed.names.extend(column_name for column_name, _ in _columns_of(values) or ())
    return {f"packed_{name}": packed}


def as_array(values: Any, name: str) -> NDArray[Any]:
    array = as_numpy(values)
    if array is None or not array.ndim:
        raise InvalidInputError(f"{name} is not a list; send one entry for each row.")
    return array


def _features_field(features: Any) -> dict[str, Any]:
    """Each column keeps its name and its own type."""
    if columns := _columns_of(features):
        blocks = [(name, as_array(_with_categories_as_text(column), "features")) for name, column in columns]
    else:
        array = as_array(features, "features")
        blocks = [
            ("", one) for one in (array.T if array.dtype == object and array.ndim == 2 and array.size else [array])
        ]
    packed = [pack(block) for _, block in blocks]
    if None in packed:
        rows = zip(*(block for _, block in blocks), strict=True) if len(blocks) > 1 else blocks[0][1]
        return {"features": list(map(as_value, rows))}
    for (name, _), block in zip(blocks, filter(None, packed), strict=True):
        block.names.append(name)
    return {"packed_features": packed}


def _columns_of(table: Any) -> list[tuple[str, Any]] | None:
    """Arrow and polars are known by their methods, because the client imports neither."""
    if hasattr(table, "column_names"):
        return list(zip(table.column_names, table.columns, strict=True))
    if hasattr(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    return named_columns(table)


def _with_categories_as_text(column: Any) -> Any:
    """A column that is declared a category stays one, even where its values are numbers."""
    type_name = str(column.dtype if hasattr(column, "dtype") else getattr(column, "type", ""))
    if not type_name.startswith(("category", "dictionary")):
        return column
    return [None if cell is None else str(cell) for cell in exact_cells(column)]


def _key_names(keys: Any, name: str) -> NDArray[Any]:
    """Long ids travel as text, since doubles would merge them."""
    array = as_array(exact_cells(keys), name)
    if array.dtype.kind in "uO" and any(hasattr(kind, "__index__") for kind in set(map(type, array.flat))):
        array = array.astype(object)
        for position, cell in enumerate(array.flat):
            if hasattr(cell, "__index__") and abs(int(cell)) > _LARGEST_EXACT_INTEGER:
                array.flat[position] = str(cell)
    return array
