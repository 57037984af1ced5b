"""How a field is described, and how the forms that are derived from it read that."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar, get_args, get_type_hints

Declaration = TypeVar("Declaration")


@dataclass(frozen=True)
class About:
    """`json` is the field's type in a JSON body, where its Python type does not say. `metavar` is for `--help`."""

    text: str
    json: Any = None
    metavar: str | None = None


@dataclass(frozen=True)
class Declared:
    name: str
    type: Any
    default: Any
    about: About


def declared(kind: type[Any]) -> list[Declared]:
    """The fields of a dataclass in which each is `Annotated[its type, About(...)]`."""
    hints = get_type_hints(kind, include_extras=True)
    parts = {field: get_args(hints[field.name]) for field in fields(kind)}
    return [Declared(field.name, hint, field.default, about) for field, (hint, about) in parts.items()]


def picked(kind: type[Declaration], values: Mapping[str, Any]) -> Declaration:
    """The dataclass, from those of the values that are its fields."""
    return kind(**{field.name: values[field.name] for field in declared(kind) if field.name in values})


def name_of(value: object) -> str:
    """The text by which a class or a column is matched, so that 3 and "3" are the same."""
    return str(value).lower() if isinstance(value, bool) else str(value)
