"""Command options that are derived from a dataclass."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from typing import Annotated, Any

from typer import Option

from labelsieve.api.declaration import Declared, declared, picked


def with_declared_options(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a declared dataclass becomes one option for each of its fields."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: parameter.annotation for name, parameter in own.items() if is_dataclass(parameter.annotation)
    }

    @functools.wraps(command)
    def expanded(**given: Any) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        plain = {name: given.get(name) for name in own if name not in groups}
        command(**plain, **{name: picked(kind, given) for name, kind in groups.items()})

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, whole in own.items()
        for parameter in (map(_option_for, declared(groups[name])) if name in groups else [whole])
    ]
    # Typer reads the options from these.
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded


def _option_for(field: Declared) -> inspect.Parameter:
    kind, default = (list[str] | None, None) if field.type == Sequence[str] else (field.type, field.default)
    option = Option(f"--{field.name.replace('_', '-')}", help=field.about.text, metavar=field.about.metavar)
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )
