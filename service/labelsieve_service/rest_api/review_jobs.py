"""What a worker does for the page. Each request brings the file and the corrections, so the service keeps nothing."""

import base64
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from fastapi import Response
from pydantic import ConfigDict, Json, NonNegativeInt, create_model

from labelsieve.api.declaration import declared, picked
from labelsieve.api.options import AskedKind
from labelsieve.api.requests import Request
from labelsieve.context import Context
from labelsieve.errors import InputError
from labelsieve.io.images.folders import read_folder
from labelsieve.io.images.image_set import is_visible
from labelsieve.io.images.pictures import LARGE_SIDE, SMALL_SIDE, picture
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import Source, describes_images, read_content
from labelsieve.io.table_file import read_table_file
from labelsieve.io.workbook import sheets_in
from labelsieve.review.corrections import Corrections
from labelsieve.review.downloads import download_of
from labelsieve.review.opening import Review, open_review
from labelsieve.review.rounds import Judge, next_round
from labelsieve.review.view import view_of
from labelsieve_service.core import Core
from labelsieve_service.rest_api.answers import json_response
from labelsieve_service.rest_api.bodies import model_fields
from labelsieve_service.rest_api.forms import read_form

# The answer holds the suspects' rows or pictures.
_ROWS_A_ROUND, _IMAGES_A_ROUND = 5000, 200

# A folder comes as one `file`: its files joined, with their names and sizes in `folder`.
_FORM = create_model(
    "ReviewForm",
    __config__=ConfigDict(extra="forbid"),
    file=(bytes, ...),
    folder=(Json[list[tuple[str, NonNegativeInt]]] | None, None),
    labels=(Json[list[str]] | None, None),
    kind=(AskedKind, "auto"),
    model=(str | None, None),
    corrections=(str | None, None),
    row=(NonNegativeInt, 0),
    values_alone=(bool, False),
    **model_fields(declared(TableOptions)),
)


@dataclass(frozen=True)
class ReviewStep:
    name: str

    def answer(self, content_type: str, core: Core, content: bytearray) -> Response:
        return STEPS[self.name](read_form(content, content_type, _FORM), core)


def download_response(review: Review, *, values_alone: bool) -> Response:
    ending, content = download_of(review, values_alone=values_alone)
    headers = {"Content-Disposition": "attachment", "Labelsieve-Ending": ending}
    return Response(content, media_type="application/octet-stream", headers=headers)


def _columns(form: dict[str, Any], core: Core) -> Response:
    sheets, options = sheets_in(form["file"], core.context.limits), picked(TableOptions, form)
    options = replace(options, sheet=options.sheet or next(iter(sheets), None))
    try:
        file = read_table_file(form["file"], "", options, core.context.limits)
    except InputError as error:
        if len(sheets) < 2:
            raise
        return json_response({"sheets": sheets, "sheet": options.sheet, "rows": 0, "names": [], "error": str(error)})
    return json_response({"sheets": sheets, "sheet": options.sheet, "rows": file.rows, "names": file.names})


def _open(form: dict[str, Any], core: Core) -> Response:
    return _view_response(_review_of(form, core))


def _round(form: dict[str, Any], core: Core) -> Response:
    review = _review_of(form, core)
    most = _IMAGES_A_ROUND if review.items.source.images else _ROWS_A_ROUND
    return _view_response(review.with_round(next_round(review, _judge(form, core), most)))


def _download(form: dict[str, Any], core: Core) -> Response:
    return download_response(_review_of(form, core), values_alone=form["values_alone"])


def _picture(form: dict[str, Any], core: Core) -> Response:
    images, row = _source_of(form, core).images, form["row"]
    if not (images and row < len(images.names) and (drawn := picture(images, row, LARGE_SIDE))):
        raise InputError("There is no picture to show.")
    return Response(drawn, media_type="image/jpeg")


STEPS = {"columns": _columns, "open": _open, "round": _round, "download": _download, "picture": _picture}


def _source_of(form: dict[str, Any], core: Core) -> Source:
    if form["folder"] is None:
        return read_content(form["file"], form["labels"], picked(TableOptions, form), core.context.limits)
    core.context.limits.check("The folder", images=len(form["folder"]))
    ends = accumulate(size for _, size in form["folder"])
    files = {Path(name): form["file"][end - size : end] for (name, size), end in zip(form["folder"], ends, strict=True)}
    files = {path: files[path] for path in sorted(files) if all(map(is_visible, path.parts))}
    if any(path.is_absolute() for path in files):
        raise InputError("A file's name leads out of the folder; choose the folder again.")
    if describes_images(list(files)):
        raise InputError("This page takes a folder for each class; open a list or boxes with `labelsieve review`.")
    return Source(None, read_folder(Path("The folder"), files, is_exact=form["exact_names"]))


def _review_of(form: dict[str, Any], core: Core) -> Review:
    corrections = Corrections.read(form["corrections"], "That") if form["corrections"] else Corrections()
    return open_review(_source_of(form, core), corrections, form["kind"], _judge(form, core))


def _judge(form: dict[str, Any], core: Core) -> Judge:
    def first_model(*kinds: str) -> object:
        models = core.models.describe()
        return next((one["name"] for kind in kinds for one in models if one.get("kind") == kind), None)

    def run(request: Request[Any], context: Context) -> Any:
        model = form["model"]
        if request.images is not None and not (model := model or first_model("backbone")):
            raise InputError("This service has no backbone for images; add one to its model folder, or name a --model.")
        if request.texts is not None and request.features is None:
            model = model or first_model("text encoder")
        return replace(core, context=context).run(replace(request, model=model))

    return Judge(run, core.context)


def _view_response(review: Review) -> Response:
    return json_response(view_of(review, partial(_inline_picture, review.items.source)))


def _inline_picture(source: Source, row: int) -> str | None:
    drawn = source.images and picture(source.images, row, SMALL_SIDE)
    return f"data:image/jpeg;base64,{base64.b64encode(drawn).decode()}" if drawn else None
