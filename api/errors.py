"""Every error leaves as `{"error": code, "message": the cause and the mend}`.

One about a field also has `field` and `kind`, from which a form can word a sentence of its own.
"""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from asyncpg import ForeignKeyViolationError
from fastapi import FastAPI, Request
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from tether.plumbing import errors
from tether.plumbing.db import OUTAGES, UNWRITABLE

STATUSES = {
    errors.Invalid: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.TooFast: 429,
    errors.Unavailable: 503,
}
MOST_PROBLEMS_SHOWN = 5
# Pydantic's names for faults may change with its releases. These may not.
KINDS = {
    "missing": "missing",
    "extra_forbidden": "unknown",
    "string_too_short": "too_short",
    "string_too_long": "too_long",
    "too_short": "too_few",
    "too_long": "too_many",
    "greater_than": "too_small",
    "greater_than_equal": "too_small",
    "less_than": "too_big",
    "less_than_equal": "too_big",
    "int_type": "not_whole",
    "int_parsing": "not_whole",
    "int_from_float": "not_whole",
    "float_type": "not_a_number",
    "float_parsing": "not_a_number",
    "decimal_parsing": "not_a_number",
    "literal_error": "not_a_choice",
    "string_pattern_mismatch": "malformed",
    "url_parsing": "not_a_url",
    "url_scheme": "not_a_url",
}
LIMITS = ("min_length", "max_length", "ge", "le")

log = logging.getLogger(__name__)


def refusal_response(refusal: errors.Refusal) -> JSONResponse:
    status = next(status for kind, status in STATUSES.items() if isinstance(refusal, kind))
    body = {"error": refusal.code, "message": refusal.message, **jsonable_encoder(refusal.details)}
    waits = isinstance(refusal, errors.TooFast) and {"Retry-After": str(refusal.retry_after)}
    return JSONResponse(body, status, waits or None)


def _response(
    status: int, code: str, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse({"error": code, "message": message}, status, headers)


def _field(problem: Mapping[str, Any]) -> str:
    return ".".join(map(str, problem["loc"][1:]))[:200] or problem["loc"][0]


def _reason(problem: Mapping[str, Any]) -> str:
    return str(problem["msg"]).removeprefix("Value error, ")


def _describe(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return f"`{_field(problem)}` is not a known field; remove it or check its spelling."
    return f"`{_field(problem)}`: {_reason(problem)}."


def _details(problem: Mapping[str, Any]) -> dict[str, object]:
    context = problem.get("ctx", {})
    return {
        "field": _field(problem),
        "kind": KINDS.get(problem["type"], "invalid"),
        "limit": next((context[name] for name in LIMITS if name in context), None),
        "reason": _reason(problem),
    }


def install(app: FastAPI) -> None:
    @app.exception_handler(errors.Refusal)
    async def refused(request: Request, refusal: errors.Refusal) -> JSONResponse:
        return refusal_response(refusal)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        problems = error.errors()[:MOST_PROBLEMS_SHOWN]
        if problems[0]["loc"][0] == "path":
            return _response(404, "not_found", "Nothing has this id.")
        message = " ".join(map(_describe, problems))
        return refusal_response(errors.Invalid("invalid_request", message, **_details(problems[0])))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        code = "too_large" if error.status_code == 413 else HTTPStatus(error.status_code).name
        return _response(error.status_code, code.lower(), error.detail, error.headers)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        return _response(500, "internal_error", "Tether failed. Its log says where.")

    @app.exception_handler(ForeignKeyViolationError)
    async def erased(request: Request, error: ForeignKeyViolationError) -> JSONResponse:
        return _response(404, "not_found", "What this request was about has just been deleted.")

    async def unavailable(request: Request, error: Exception) -> JSONResponse:
        state = "cannot be written to" if isinstance(error, UNWRITABLE) else "is not answering"
        log.warning("Postgres %s", state, exc_info=error)
        message = f"Tether's database {state}. Try again shortly."
        return _response(503, "unavailable", message, {"Retry-After": "2"})

    for outage in OUTAGES:
        app.add_exception_handler(outage, unavailable)
