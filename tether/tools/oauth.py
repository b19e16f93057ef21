"""Fetches a token by OAuth's client credentials grant (RFC 6749, section 4.4)."""

import re
import time
from base64 import b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus, urlencode

from pydantic_core import from_json

from tether.plumbing.errors import Invalid
from tether.plumbing.http import Http, HttpError, Interrupted, Response, Unreachable
from tether.tools.rest import FORM
from tether.tools.secret import OAuth, Secret

MAX_BYTES = 64 * 1024
UNSTATED_SECONDS = 600  # For a token whose server does not say how long it lasts.
LONGEST_SECONDS = 24 * 3600
MARGIN_SECONDS = 60  # So that a token does not expire on its way.

# Only these codes are repeated: the rest of a server's answer may quote the secret.
FIELD_AT_FAULT = {
    "invalid_client": "client_secret",
    "invalid_grant": "client_secret",
    "invalid_request": "client_secret",
    "access_denied": "client_secret",
    "unauthorized_client": "client_id",
    "invalid_scope": "scope",
    "invalid_target": "resource",
    "unsupported_grant_type": "token_url",
}
REFUSALS = (400, 401, 403, 422)
NO_TOKEN = "No OAuth token could be fetched. "


async def fetch(http: Http, client: OAuth, timeout: float) -> Secret:
    """Raises Unreachable if a later try may succeed, and Invalid if the client must be mended."""
    deadline = time.monotonic() + timeout
    asked = client.model_dump(include={"scope", "audience", "resource"}, exclude_defaults=True)

    async def ask(headers: dict[str, str], **fields: str) -> Response:
        return await http.send(
            "POST",
            client.token_url,
            headers={"content-type": FORM, "accept": "application/json", **headers},
            content=urlencode({"grant_type": "client_credentials", **asked, **fields}).encode(),
            timeout=deadline - time.monotonic(),
            max_bytes=MAX_BYTES,
            fresh=True,
        )

    pair = f"{quote_plus(client.client_id)}:{quote_plus(client.client_secret)}"
    try:
        response = await ask({"authorization": f"Basic {b64encode(pair.encode()).decode()}"})
        # The standard has every server take Basic, yet many read the body alone.
        if response.status in REFUSALS and _code(response) not in (
            "invalid_scope",
            "invalid_target",
        ):
            response = await ask({}, client_id=client.client_id, client_secret=client.client_secret)
    except (Unreachable, Interrupted) as error:
        raise Unreachable(NO_TOKEN + str(error)) from None
    except HttpError as error:
        raise refusal(str(error), "token_url") from None
    return _token(client, response)


def refusal(cause: str, field: str) -> Invalid:
    cause = cause.removeprefix(NO_TOKEN)
    message = f"{NO_TOKEN}{cause} Check the credential's `{field}`."
    return Invalid("no_token", message, field=f"credential.{field}", reason=cause)


def _token(client: OAuth, response: Response) -> Secret:
    fields, code = _fields(response), _code(response)
    token = fields.get("access_token")
    if response.status < 300 and isinstance(token, str) and re.fullmatch("[!-~]+", token):
        headers, parts = {"authorization": f"Bearer {token}"}, [token, client.client_secret]
        return Secret(headers, parts, seconds=_usable_seconds(fields.get("expires_in")))
    detail = code or ("with no `access_token`" if response.status < 300 else "")
    cause = f"Its server answered HTTP {response.status} {detail}".strip() + "."
    if response.status >= 500 or response.status == 429:
        raise Unreachable(NO_TOKEN + cause)
    usual = "client_secret" if response.status in REFUSALS else "token_url"
    raise refusal(cause, FIELD_AT_FAULT.get(code, usual))


def _usable_seconds(expires_in: Any) -> float:
    seconds: float = UNSTATED_SECONDS
    with suppress(TypeError, ValueError, OverflowError):
        if float(expires_in) > 0:  # Some servers write it as text.
            seconds = min(float(expires_in), LONGEST_SECONDS)
    return seconds - min(MARGIN_SECONDS, seconds / 2)


def _fields(response: Response) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(fields := from_json(response.text.removeprefix("\ufeff")), dict):
            return fields
    return {}


def _code(response: Response) -> str:
    code = str(_fields(response).get("error"))
    return code if code in FIELD_AT_FAULT else ""
