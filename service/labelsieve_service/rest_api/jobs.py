"""What a worker does for a REST request: from the body to the response."""

from dataclasses import dataclass
from typing import Any

from fastapi import Response

from labelsieve_service.core import Core
from labelsieve_service.files.gzipped import gunzipped
from labelsieve_service.rest_api import uploads
from labelsieve_service.rest_api.answers import json_response
from labelsieve_service.rest_api.bodies import read_body
from labelsieve_service.rest_api.json_size import check_json_size


@dataclass(frozen=True)
class Post:
    """`body` and `form` are the models of the operation's JSON and of its upload. Some have no JSON."""

    operation: str
    body: Any
    form: Any

    def answer(self, content_type: str, is_gzipped: bool, core: Core, content: bytes) -> Response:
        if is_gzipped:
            content = gunzipped(content, "The body")
        if self.body is None or content_type.lower().startswith(uploads.MEDIA_TYPE):
            return uploads.read_form(content, content_type, self.form).answer(core)  # type: ignore[no-any-return]
        check_json_size(content)
        return json_response(getattr(core, self.operation)(read_body(content, self.body).request()))


def list_models(core: Core, content: bytes) -> Response:
    return json_response({"models": core.models.describe()})
