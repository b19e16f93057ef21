"""How client commands reach a running Tether."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from dotenv import dotenv_values

from cli.failure import MISUSED, UNREACHABLE, Failure

if TYPE_CHECKING:
    import httpx2  # Slow to import, and `--help` loads this module.

DEFAULT_URL = "http://127.0.0.1:8080"
DOT_ENV = Path(".env")
LOCAL_ENV = Path(".tether/local.env")
SECRET_KEY = "TETHER_API_KEY"
TIMEOUT_SECONDS = 120
POLL_SECONDS = 0.2

Json = dict[str, Any]

Url = Annotated[str | None, typer.Option(help="Tether's address. Default: TETHER_URL.")]
Key = Annotated[str | None, typer.Option(help=f"The tenant's secret key. Default: {SECRET_KEY}.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


class Refused(Failure):
    """The API answered with an error."""

    def __init__(self, message: str, status: int, body: Json, retry_after: str | None) -> None:
        super().__init__(message)
        self.status = status
        self.body = body
        self.retry_after = int(retry_after) if retry_after and retry_after.isdecimal() else None


class Unreachable(Failure):
    def __init__(self, cause: str) -> None:
        mend = "Start it with `tether up`, or correct --url or TETHER_URL."
        super().__init__(f"{cause} {mend}", UNREACHABLE)


class Client:
    """Takes the address and the key from a flag, the environment, .env or .tether/local.env."""

    def __init__(self, key: str | None, url: str | None, key_variable: str = SECRET_KEY) -> None:
        given = read_env(DOT_ENV) | {name: value for name, value in os.environ.items() if value}
        local = read_env(LOCAL_ENV)
        url = url or given.get("TETHER_URL") or local.get("TETHER_URL") or DEFAULT_URL
        self.url = url.strip().rstrip("/")
        if not self.url.lower().startswith(("http://", "https://")):
            raise Failure(f"The address {url} must begin with http:// or https://.", MISUSED)
        key = key or given.get(key_variable)
        # The local stack's keys go to the local stack alone, and its customer with its own key.
        is_local = self.url.replace("//localhost:", "//127.0.0.1:") == local.get("TETHER_URL")
        if is_local and key in (None, local.get(key_variable)):
            given = local | given
        self.variables = given
        self._key_variable = key_variable
        self._key = (key or given.get(key_variable, "")).strip()
        if not self._key:
            raise Failure(
                f"No key was given. Pass --key or set {key_variable}. `tether up` makes the "
                "admin's key, and `tether tenants create` a tenant's.",
                MISUSED,
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise Failure("The key has a character that no key has. Copy it again.", MISUSED)

    def request(self, method: str, path: str, **options: Any) -> Any:
        """The answer's JSON, or None if it has no body. `options` are httpx2's."""
        with self.stream(method, path, **options) as response:
            return self._json(response) if response.read() else None

    def every(self, path: str, name: str, **options: Any) -> list[Json]:
        """All the pages of a list."""
        found, query = [], options.pop("params", {})
        while True:
            page = self.request("GET", path, params=query, **options)
            found += page[name]
            if not page["next_cursor"]:
                return found
            query = query | {"cursor": page["next_cursor"]}

    def outlast(self, status: str, path: str, seconds: float, **options: Any) -> Json:
        """The object once it has left `status`, or as it is when the time is up."""
        deadline = time.monotonic() + seconds
        while True:
            found: Json = self.request("GET", path, **options)
            if found["status"] != status or time.monotonic() >= deadline:
                return found
            time.sleep(POLL_SECONDS)

    @contextmanager
    def stream(
        self, method: str, path: str, *, headers: Mapping[str, str] | None = None, **options: Any
    ) -> Iterator["httpx2.Response"]:
        """A successful response whose body is still to be read."""
        import httpx2

        sent = {"X-Api-Key": self._key, **(headers or {})}
        try:
            with self._http.stream(method, self.url + path, headers=sent, **options) as response:
                if not response.is_success:
                    response.read()
                    raise self._refused(response)
                yield response
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"Cannot reach Tether at {self.url} ({cause}).") from None
        except UnicodeEncodeError:
            raise Failure("The text is not UTF-8. Set the terminal to UTF-8.", MISUSED) from None

    @cached_property
    def _http(self) -> "httpx2.Client":
        import httpx2

        return httpx2.Client(timeout=TIMEOUT_SECONDS)

    def _json(self, response: "httpx2.Response") -> Json:
        try:
            body = response.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise Unreachable(f"{self.url} answered {response.status_code}, not as Tether does.")
        return body

    def _refused(self, response: "httpx2.Response") -> Refused:
        body, status = self._json(response), response.status_code
        cause = body.get("message") or body.get("text") or "No cause was given."
        mend = f" Check --key or {self._key_variable}." if status == 401 else ""
        message = f"Tether answered {status}: {cause}{mend}"
        return Refused(message, status, body, response.headers.get("retry-after"))


def read_env(file: Path) -> dict[str, str]:
    try:
        values = dotenv_values(file, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise Failure(f"Cannot read {file}. Make it readable UTF-8 text.", MISUSED) from None
    return {name: value for name, value in values.items() if value}


def read_file(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}. Check the path.", MISUSED) from None


def listed(values: list[str]) -> list[str]:
    """A flag's values, whether it was repeated or they have commas between them."""
    return [word for value in values for part in value.split(",") if (word := part.strip())]
