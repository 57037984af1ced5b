"""What a worker does for a REST request: from the body to the response."""

from dataclasses import dataclass

from fastapi import Response

from labelsieve.api.requests import Request
from labelsieve.api.results import Result
from labelsieve_service.core import Core
from labelsieve_service.rest_api import forms, uploads
from labelsieve_service.rest_api.answers import json_response
from labelsieve_service.rest_api.bodies import read_body


@dataclass(frozen=True)
class Post:
    """An operation or, with no `kind`, the listing of an uploaded file's columns."""

    kind: type[Request[Result]] | None

    def answer(self, content_type: str, core: Core, content: bytearray) -> Response:
        if self.kind and not content_type.lower().startswith(forms.MEDIA_TYPE):
            return json_response(core.run(read_body(content, self.kind, core.context.limits)))
        form = forms.read_form(content, content_type, forms.FORMS[self.kind])
        return uploads.judge_upload(self.kind, form, core) if self.kind else uploads.list_columns(form, core)


def list_models(core: Core, content: bytearray) -> Response:
    return json_response({"models": core.models.describe()})
