"""Turns a plain function into a route whose work is done by the pool."""

import json
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any, Literal, TypeAlias, TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from ludometry.web.pool import Pool
from ludometry.web.refusals import Refusal
from ludometry.web.worker import Reply

Function = TypeVar("Function", bound=Callable[[Any], Any])

NOTES_HEADER = "Ludometry-Notes"
"""What the command prints as notes, as a JSON list. In a header, it leaves the body the same as `--json`."""
STATUS_HEADER = "Ludometry-Status"
"""A request with this header gets a refusal's status in it, and 200 as the real one.

Browsers log every 4xx as an error, and a question that is half typed is none.
"""

PictureFormat: TypeAlias = Literal["svg", "png", "pdf"]
PICTURES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
CSV = {"csv": "text/csv"}

_MOST_NOTES, _LONGEST_NOTE = 6, 300
_REFUSALS = {
    400: "The body or the host name cannot be used.",
    403: "The request came from another site.",
    413: "The body is too large.",
    422: "Bad input, or more work than a request may cost.",
    503: "The server is busy.",
}


class Body(BaseModel):
    """Base of what a route takes."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, strict=True, frozen=True, use_attribute_docstrings=True
    )


def job(
    router: APIRouter, path: str, *, form: Any = None, files: dict[str, str] | None = None
) -> Callable[[Function], Function]:
    """A POST route for a module's function of one `Body`.

    It returns a result, whose JSON `form` describes unless that is just its fields. Or it returns bytes, of
    the one among the media types of `files` that the body's `format` names.
    """

    def register(function: Function) -> Function:
        takes, gives = function.__annotations__.values()

        async def route(body: Body, request: Request) -> Response:
            pool: Pool = request.state.pool
            reply = await pool.run(partial(function, body), request.receive)
            response = _response(reply, files[vars(body)["format"]] if files else "application/json")
            if STATUS_HEADER in request.headers and reply.status != HTTPStatus.INTERNAL_SERVER_ERROR:
                response.headers[STATUS_HEADER], response.status_code = str(int(reply.status)), HTTPStatus.OK
            return response

        route.__annotations__["body"] = takes
        responses: dict[int | str, dict[str, Any]] = {
            status: {"content": {"application/json": {}}, "model": Refusal, "description": about}
            for status, about in _REFUSALS.items()
        }
        responses[200] = (
            {"content": {media_type: {} for media_type in files.values()}}
            if files
            else {"model": form or gives}
        )
        router.post(
            path,
            name=function.__name__,
            description=function.__doc__,
            responses=responses,
            response_class=Response,
        )(route)
        return function

    return register


def _response(reply: Reply, media_type: str) -> Response:
    if isinstance(reply.content, Refusal):
        return reply.content.response(reply.status)
    notes = [note[:_LONGEST_NOTE] for note in reply.notes[:_MOST_NOTES]]
    return Response(
        reply.content, reply.status, {NOTES_HEADER: json.dumps(notes)} if notes else None, media_type
    )
