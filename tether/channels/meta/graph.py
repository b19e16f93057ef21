"""What Meta's platforms share: the Graph API, and how a webhook is proved."""

import hmac
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import orjson
from pydantic import AfterValidator, Field, SecretStr

from tether.channels.meta.errors import failure
from tether.channels.platform import (
    CALL_SECONDS,
    MAX_ANSWER_BYTES,
    Account,
    ApiUrl,
    Event,
    Later,
    Platform,
    Refused,
)

VERSION = "v26.0"
DOWNLOAD_SECONDS = 30
# Begins our buttons' payloads. Others come from the page's own menus and advertisements.
OURS = "tether:"

Json = dict[str, Any]


def _one_word(secret: SecretStr) -> SecretStr:
    word = secret.get_secret_value().strip()
    if not (word.isascii() and word.isprintable()) or len(word.split()) != 1:
        raise ValueError("paste it as Meta shows it: Latin letters, digits and signs, on one line")
    return SecretStr(word)


GraphId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Token = Annotated[SecretStr, Field(max_length=2_000), AfterValidator(_one_word)]


class MetaAccount(Account):
    access_token: Token
    app_secret: Token
    verify_token: Annotated[SecretStr, Field(min_length=1, max_length=200)]
    api_url: ApiUrl | None = None


M = TypeVar("M", bound=MetaAccount)


class Graph(Platform[M]):
    @property
    def origin(self) -> str:
        return "https://graph.facebook.com"

    def handshake(self, query: Mapping[str, str]) -> str | None:
        expected = self.account.verify_token.get_secret_value()
        is_ours = _same(query.get("hub.verify_token", ""), expected)
        return query.get("hub.challenge") if is_ours else None

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        return _same(headers.get("x-hub-signature-256", ""), f"sha256={self._sign(body)}")

    def parse(self, body: bytes) -> Sequence[Event]:
        try:
            return [event for entry in orjson.loads(body)["entry"] for event in self.events(entry)]
        except (LookupError, TypeError, AttributeError):
            raise ValueError("It is not shaped as Meta's webhooks are.") from None

    @abstractmethod
    def events(self, entry: Json) -> Iterator[Event]:
        """An app has one webhook for all its accounts, so this leaves out the others' events."""

    async def call(self, path: str, body: Json | None = None, **query: str) -> Json:
        """With the proof, Meta checks the app secret too, so a wrong one is found at once."""
        proof = self._sign(self.account.access_token.get_secret_value().encode())
        origin = (self.account.api_url or self.origin).rstrip("/")
        response = await self.http.send(
            "GET" if body is None else "POST",
            f"{origin}/{VERSION}/{path}?{urlencode({**query, 'appsecret_proof': proof})}",
            headers={**self.authorization, "content-type": "application/json"},
            content=None if body is None else orjson.dumps(body),
            timeout=CALL_SECONDS,
            max_bytes=MAX_ANSWER_BYTES,
        )
        try:
            answer = orjson.loads(response.body)
        except ValueError:
            answer = None
        if isinstance(answer, dict) and response.status == 200:
            return answer
        error = answer.get("error") if isinstance(answer, dict) else None
        if not isinstance(error, dict):
            raise Later("unavailable", f"Meta answered HTTP {response.status}, with no reason.")
        raise failure(error, response.status, response.headers)

    async def download(self, url: str, max_bytes: int, headers: Mapping[str, str]) -> bytes:
        response = await self.http.send(
            "GET",
            url,
            headers=headers,
            timeout=DOWNLOAD_SECONDS,
            max_bytes=max_bytes,
            follow_redirects=True,
        )
        if response.status == 200:
            return response.body
        if response.status == 429 or response.status >= 500:
            raise Later("unavailable", f"Meta answered HTTP {response.status} for a file.")
        raise Refused("file_gone", "Meta no longer has the file.")

    @property
    def authorization(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.account.access_token.get_secret_value()}"}

    def _sign(self, content: bytes) -> str:
        key = self.account.app_secret.get_secret_value().encode()
        return hmac.new(key, content, "sha256").hexdigest()


def text_at(part: Json, key: str) -> str:
    """Empty if it is absent."""
    value = part.get(key) or ""
    if not isinstance(value, str):
        raise TypeError(key)
    return value


def id_at(part: Json, key: str = "id") -> str:
    if not (value := text_at(part, key)):
        raise KeyError(key)
    return value


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
