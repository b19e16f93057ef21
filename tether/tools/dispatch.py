"""One attempt at calling a tool on the tenant's host."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Literal
from uuid import UUID

from pydantic_core import to_json

from models.tables.tenancy import Tenant
from tether import metrics
from tether.http import HttpError, Interrupted, Oversized, Response, Unreachable
from tether.services import Services
from tether.signing import signed_headers
from tether.tenancy.owners import Owner
from tether.tools.tool import Tool

Status = Literal["ok", "refused", "failed", "timeout", "unreachable", "too_large", "blocked"]

ERROR_EXCERPT_CHARACTERS = 300


@dataclass(frozen=True)
class Invocation:
    tenant: Tenant
    tool: Tool
    arguments: dict[str, Any]  # Validated, with the bound ones filled in.
    owner: Owner
    session_id: str
    turn_id: UUID
    key: str  # The same on every attempt.


@dataclass(frozen=True)
class Attempt:
    status: Status
    text: str  # The result, or a short error.
    http_status: int | None = None

    @property
    def is_worth_retrying(self) -> bool:
        return self.status in ("failed", "timeout", "unreachable") or self.http_status == 429

    @property
    def is_in_doubt(self) -> bool:
        """The host may have acted, and did not say so."""
        return self.status in ("failed", "timeout", "too_large")


async def dispatch(services: Services, invocation: Invocation, timeout: float) -> Attempt:
    try:
        attempt = await _post(services, invocation, timeout)
    except HttpError as error:
        attempt = Attempt(_status_of(error), str(error))
    metrics.tool_attempts.labels(attempt.status).inc()
    return attempt


async def _post(services: Services, invocation: Invocation, timeout: float) -> Attempt:
    body = to_json(
        {
            "tool": invocation.tool.name,
            "arguments": invocation.arguments,
            "owner": asdict(invocation.owner),
            "session_id": invocation.session_id,
            "turn_id": invocation.turn_id,
        }
    )
    response = await services.http.send(
        "POST",
        invocation.tool.url,
        headers=signed_headers(invocation.tenant.signing_secret, invocation.key, body),
        content=body,
        timeout=timeout,
        max_bytes=services.settings.max_tool_result_bytes,
        # A pooled connection that the host has just closed would leave a write in doubt.
        fresh=invocation.tool.kind == "write",
    )
    return read(response)


def read(response: Response) -> Attempt:
    text = readable(response.text)
    if 200 <= response.status < 300:
        return Attempt("ok", text, response.status)
    error = f"The host answered HTTP {response.status}. {text[:ERROR_EXCERPT_CHARACTERS]}".strip()
    return Attempt("failed" if response.status >= 500 else "refused", error, response.status)


def readable(text: str) -> str:
    """JSON without its \\u escapes and padding, which cost tokens and hide the letters."""
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text.removeprefix("\ufeff"))
        text = json.dumps(parsed, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace").decode().replace("\0", "")


def _status_of(error: HttpError) -> Status:
    match error:
        case Interrupted():
            return "timeout" if error.timed_out else "failed"
        case Unreachable():
            return "unreachable"
        case Oversized():
            return "too_large"
    return "blocked"
