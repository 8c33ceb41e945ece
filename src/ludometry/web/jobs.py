"""Turns a plain function into a route whose work is done by the pool."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from ludometry.web.pool import Pool
from ludometry.web.refusals import Refusal

Function = TypeVar("Function", bound=Callable[[Any], Any])

NOTES_HEADER = "Ludometry-Notes"
"""What the command prints as notes, as a JSON list. In a header, it leaves the body the same as `--json`."""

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

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, strict=True, frozen=True)


def job(
    router: APIRouter, path: str, *, form: Any = None, media_type: str = "application/json"
) -> Callable[[Function], Function]:
    """A POST route for a module's function of one `Body`.

    It returns a result, or bytes of the `media_type`. `form` describes JSON that is not a result's fields.
    """

    def register(function: Function) -> Function:
        hints = get_type_hints(function)
        returned = hints.pop("return")

        async def route(body: Body, request: Request) -> Response:
            pool: Pool = request.state.pool
            status, content, notes = await pool.run(partial(function, body), request.receive)
            if isinstance(content, Refusal):
                return content.response(status)
            header = json.dumps([note[:_LONGEST_NOTE] for note in notes[:_MOST_NOTES]])
            return Response(content, status, {NOTES_HEADER: header} if notes else None, media_type)

        (route.__annotations__["body"],) = hints.values()
        responses: dict[int | str, dict[str, Any]] = {
            status: {"model": Refusal, "description": about} for status, about in _REFUSALS.items()
        }
        responses[200] = {"content": {media_type: {}}} if returned is bytes else {"model": form or returned}
        router.post(path, name=function.__name__, description=function.__doc__, responses=responses)(route)
        return function

    return register
