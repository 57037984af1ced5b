"""Multipart forms, derived from the declarations of the reading options and the operations' options."""

import io
from collections.abc import Sequence
from typing import Any, Literal

import python_multipart
from pydantic import BaseModel, ConfigDict, Field, create_model

from labelsieve.api.declaration import declared
from labelsieve.api.options import CutOptions
from labelsieve.api.requests import REQUESTS, Request
from labelsieve.errors import InputError
from labelsieve.io.options import FileOptions, TableOptions
from labelsieve.io.reports import WRITERS
from labelsieve_service.rest_api.bodies import model_fields, validated

MEDIA_TYPE = "multipart/form-data"
_PIECE_BYTES = 2**20


def _form_model(kind: type[Request[Any]] | None) -> type[BaseModel]:
    """Of an operation's upload or, for None, of one that only lists the file's columns."""
    fields: dict[str, Any] = {"file": (bytes, Field(description="CSV, a workbook, Parquet, JSON Lines or ARFF."))}
    if kind is None:
        fields |= model_fields(declared(FileOptions))
    else:
        fields["label"] = (Sequence[str], Field(description="The label column's name. Repeat it for each annotator's."))
        fields["model"] = (
            str | None,
            Field(None, description="What reads the texts, or the images that a Parquet file holds."),
        )
        fields["reference"] = (
            bytes,
            Field(default_factory=bytes, description="A second table, which is only learnt from."),
        )
        fields["explain"] = (bool, Field(False, description="Add a reason for each doubtful row."))
        fields |= model_fields([*declared(TableOptions), *declared(kind.options_type)])
        if issubclass(kind, CutOptions):
            download: Any = Literal[tuple(WRITERS)]
            fields["download"] = (download | None, Field(None, description="Answer with this file in place of JSON."))
    return create_model(f"{kind.rpc if kind else 'Columns'}Form", __config__=ConfigDict(extra="forbid"), **fields)


FORMS = {kind: _form_model(kind) for kind in (*REQUESTS, None)}


def read_form(content: bytearray, content_type: str, model: type[BaseModel]) -> dict[str, Any]:
    """It empties `content` as it goes, so that a large file is not held twice."""
    given: dict[str, Any] = {}

    def add(name: bytes | None, value: bytes) -> None:
        key = (name or b"").decode(errors="replace")
        if key in model.model_fields and model.model_fields[key].annotation == Sequence[str]:
            given.setdefault(key, []).append(value)
        elif value or key == "file":  # a form's empty field is an option left out
            given[key] = value if key in ("file", "reference") else value.decode(errors="replace")

    try:
        parser = python_multipart.create_form_parser(
            {"Content-Type": content_type.encode()},
            on_field=lambda field: add(field.field_name, field.value or b""),
            on_file=lambda file: add(file.field_name, _held_in_memory(file.file_object)),
            config={"MAX_MEMORY_FILE_SIZE": len(content) + 1},  # an upload never touches the disk
        )
        while content:
            parser.write(bytes(content[:_PIECE_BYTES]))
            del content[:_PIECE_BYTES]
        parser.finalize()
    except ValueError as error:
        raise InputError("The body is not multipart form data; send the table as the field named file.") from error
    return validated(given, model)


def _held_in_memory(file: Any) -> bytes:
    assert isinstance(file, io.BytesIO)
    return file.getvalue()
