"""One attempt at calling a tool on the tenant's host."""

import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from http import HTTPStatus
from typing import Any, Literal
from uuid import UUID

from pydantic_core import from_json, to_json

from models.tables.tenancy import Tenant
from tether.plumbing import metrics, traces
from tether.plumbing.db import Database
from tether.plumbing.errors import Refusal
from tether.plumbing.http import Http, HttpError, Interrupted, Oversized, Response, Unreachable
from tether.plumbing.settings import Settings
from tether.plumbing.signing import signed_headers
from tether.tenancy.owners import Owner
from tether.tools import guards, mcp, rest
from tether.tools.keyring import Keyring
from tether.tools.secret import Secret
from tether.tools.tool import Mcp, Rest, Tool

Status = Literal["ok", "refused", "failed", "timeout", "unreachable", "too_large", "blocked"]

ERROR_EXCERPT_CHARACTERS = 300
LONGEST_REASON = 300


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
    reason: str | None = None  # Why the host refused, in words that a customer may be told.
    was_sent: bool = True  # False if an MCP server refused the visit before it heard the call.

    @property
    def is_worth_retrying(self) -> bool:
        return self.status in ("failed", "timeout", "unreachable") or self.http_status == 429

    @property
    def is_in_doubt(self) -> bool:
        """The host may have acted, and did not say so."""
        return self.status in ("failed", "timeout", "too_large")

    @property
    def is_refusal(self) -> bool:
        """Of what was asked for, and not of Tether's credential or its pace."""
        return self.status == "refused" and self.http_status not in (401, 429)

    @property
    def is_empty(self) -> bool:
        return self == _empty(self.http_status)


NOT_FOUND = Attempt("refused", "Nothing was found.", HTTPStatus.NOT_FOUND.value)


@dataclass(frozen=True)
class Dispatcher:
    db: Database
    http: Http
    settings: Settings

    async def send(self, invocation: Invocation, timeout: float) -> Attempt:
        with traces.tool_call(invocation.tool.name, invocation.tool.kind):
            attempt = await self._send(invocation, timeout)
            traces.tool_ended(attempt.status, attempt.http_status)
        return attempt

    async def _send(self, invocation: Invocation, timeout: float) -> Attempt:
        try:
            if invocation.tool.rest:
                call = partial(self._call_rest, invocation, invocation.tool.rest)
                attempt = await self._with_secret(invocation, call, timeout)
            elif invocation.tool.mcp:
                call = partial(self._call_mcp, invocation, invocation.tool.mcp)
                attempt = await self._with_secret(invocation, call, timeout)
            else:
                attempt = await self._post(invocation, timeout)
        except Refusal as refusal:
            attempt = Attempt("blocked", refusal.message)
        except HttpError as error:
            attempt = Attempt(_status_of(error), str(error))
        metrics.tool_attempts.labels(attempt.status).inc()
        return _guarded(invocation, attempt) if invocation.tool.kind == "read" else attempt

    async def _post(self, invocation: Invocation, timeout: float) -> Attempt:
        body = to_json(
            {
                "tool": invocation.tool.name,
                "arguments": invocation.arguments,
                "owner": asdict(invocation.owner),
                "session_id": invocation.session_id,
                "turn_id": invocation.turn_id,
            }
        )
        response = await self.http.send(
            "POST",
            invocation.tool.url,
            headers=signed_headers(invocation.tenant.signing_secret, invocation.key, body),
            content=body,
            timeout=timeout,
            max_bytes=self.settings.max_tool_result_bytes,
            # A pooled connection that the host has just closed would leave a write in doubt.
            fresh=invocation.tool.kind == "write",
        )
        return read(response)

    async def _with_secret(
        self,
        invocation: Invocation,
        call: Callable[[Secret, float], Awaitable[Attempt]],
        timeout: float,
    ) -> Attempt:
        tool, deadline = invocation.tool, time.monotonic() + timeout
        keyring = Keyring(self.db, self.http, self.settings, invocation.tenant.id, tool.url)

        async def once() -> Attempt:
            # Half, since a write that is sent with no time left would end in doubt.
            secret = await keyring.secret((deadline - time.monotonic()) / 2)
            return await call(secret, deadline - time.monotonic())

        attempt = await once()
        if attempt.http_status != HTTPStatus.UNAUTHORIZED or not await keyring.drop_token():
            return attempt
        # A 401 may come from a later step of the host's work, when part of a write is done.
        may_repeat = tool.kind == "read" or tool.idempotent or not attempt.was_sent
        return await once() if may_repeat else attempt

    async def _call_rest(
        self, invocation: Invocation, operation: Rest, secret: Secret, timeout: float
    ) -> Attempt:
        tool = invocation.tool
        request = rest.build(tool, operation, invocation.arguments)
        response = await self.http.send(
            operation.method,
            request.url,
            headers=request.headers | secret.headers | {"idempotency-key": invocation.key},
            keys=secret.query,
            content=request.body,
            timeout=timeout,
            max_bytes=self.settings.max_tool_result_bytes,
            follow_redirects=tool.kind == "read",
            fresh=tool.kind == "write",
        )
        if response.status == HTTPStatus.SEE_OTHER or (response.status < 300 and not response.body):
            return _empty(response.status)
        return _answered(response.status, secret.hidden_in(readable(response.text)))

    async def _call_mcp(
        self, invocation: Invocation, target: Mcp, secret: Secret, timeout: float
    ) -> Attempt:
        tool, settings = invocation.tool, self.settings
        visit = mcp.Visit(self.http, tool.url, secret, timeout, settings.max_upload_bytes)
        call = mcp.Call(
            target.name,
            tool.parameters,
            invocation.arguments,
            invocation.key,
            settings.max_tool_result_bytes,
        )
        try:
            text = await visit.call(call)
        except mcp.Declined as declined:
            error = secret.hidden_in(readable(str(declined)))[:ERROR_EXCERPT_CHARACTERS]
            status: Status = "failed" if declined.is_in_doubt else "refused"
            return Attempt(status, error, declined.status, was_sent=visit.has_called)
        return Attempt("ok", secret.hidden_in(readable(text)))


def _guarded(invocation: Invocation, attempt: Attempt) -> Attempt:
    """What is another's looks the same as what does not exist, and no error quotes the host."""
    tool, owner = invocation.tool, invocation.owner
    if not guards.apply_to(tool, owner):
        return attempt
    if attempt.status == "ok":
        try:
            text = guards.screened(tool, owner, invocation.arguments, attempt.text)
        except guards.Withheld:
            return NOT_FOUND
        return replace(attempt, text=text)
    if tool.guard and (attempt.is_refusal or attempt.status == "too_large"):
        return NOT_FOUND
    return Attempt(attempt.status, "The host did not give a result.", attempt.http_status)


def _empty(status: int | None) -> Attempt:
    return Attempt("ok", f'{{"http_status":{status}}}', status)


def read(response: Response) -> Attempt:
    return _answered(response.status, readable(response.text))


def _answered(status: int, text: str) -> Attempt:
    if 200 <= status < 300:
        return Attempt("ok", text, status)
    error = f"The host answered HTTP {status}. {text[:ERROR_EXCERPT_CHARACTERS]}".strip()
    if status >= 500:
        return Attempt("failed", error, status)
    return Attempt("refused", error, status, _reason(text) if status >= 400 else None)


def _reason(body: str) -> str | None:
    try:
        fields = from_json(body)
    except ValueError:
        return None
    match fields:
        case (
            {"message": str(reason)}
            | {"detail": str(reason)}
            | {"error": str(reason)}
            | {"error": {"message": str(reason)}}
        ):
            return _one_line(reason)
    return None


def _one_line(text: str) -> str | None:
    printable = "".join(each if each.isprintable() else " " for each in text[: 4 * LONGEST_REASON])
    return " ".join(printable.split())[:LONGEST_REASON] or None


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
