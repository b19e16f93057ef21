"""How client commands reach a running Tether."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer
from dotenv import dotenv_values

from cli.failure import MISUSED, UNREACHABLE, Failure

DEFAULT_URL = "http://127.0.0.1:8080"
LOCAL_ENV = Path(".tether/local.env")
TIMEOUT_SECONDS = 120

Url = Annotated[str | None, typer.Option(help="Tether's address. Default: TETHER_URL.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


class Refused(Failure):
    """The API answered with an error."""

    def __init__(self, message: str, status: int, code: str | None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class Client:
    """Takes the address and the key from a flag, the environment, .env or .tether/local.env."""

    def __init__(self, key_variable: str, *, key: str | None, url: str | None) -> None:
        given = _read(Path(".env")) | {name: value for name, value in os.environ.items() if value}
        local = _read(LOCAL_ENV)
        url = url or given.get("TETHER_URL") or local.get("TETHER_URL") or DEFAULT_URL
        self.url = url.strip().rstrip("/")
        if not self.url.lower().startswith(("http://", "https://")):
            raise Failure(f"The address {url} must begin with http:// or https://.", MISUSED)
        # The local stack's keys are sent to the local stack alone.
        if self.url.replace("//localhost:", "//127.0.0.1:") == local.get("TETHER_URL"):
            given = local | given
        self._key_variable = key_variable
        self._key = (key or given.get(key_variable, "")).strip()
        if not self._key:
            raise Failure(f"No key was given. Pass --key or set {key_variable}.", MISUSED)
        if not (self._key.isascii() and self._key.isprintable()):
            raise Failure("The key has a character that no key has. Copy it again.", MISUSED)

    def request(
        self, method: str, path: str, *, headers: dict[str, str] | None = None, **options: Any
    ) -> Any:
        """The answer's JSON, or None if it has no body. `options` are httpx2's."""
        import httpx2  # Slow to import, and `--help` loads this module.

        try:
            response = httpx2.request(
                method,
                self.url + path,
                headers={"X-Api-Key": self._key, **(headers or {})},
                timeout=TIMEOUT_SECONDS,
                **options,
            )
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            raise Failure(
                f"Cannot reach Tether at {self.url} ({str(error) or type(error).__name__}). "
                "Start it with `tether up`, or correct --url or TETHER_URL.",
                UNREACHABLE,
            ) from None
        if response.is_success and not response.content:
            return None
        try:
            body = response.json()
        except ValueError:
            raise Failure(
                f"{self.url} answered {response.status_code}, and not as Tether does. "
                "Check that Tether is up, and --url or TETHER_URL.",
                UNREACHABLE,
            ) from None
        if not response.is_success:
            raise self._refused(response.status_code, body if isinstance(body, dict) else {})
        return body

    def _refused(self, status: int, body: dict[str, Any]) -> Refused:
        cause = body.get("message") or body.get("error") or "No cause was given."
        mend = f" Check --key or {self._key_variable}." if status == 401 else ""
        return Refused(f"Tether answered {status}: {cause}{mend}", status, body.get("error"))


def _read(file: Path) -> dict[str, str]:
    try:
        values = dotenv_values(file, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise Failure(f"Cannot read {file}. Make it readable UTF-8 text.", MISUSED) from None
    return {name: value for name, value in values.items() if value}
