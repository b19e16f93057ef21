"""The kinds of credential, and what each puts into a request."""

import html
import json
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Annotated, Literal
from urllib.parse import quote, quote_plus

from pydantic import AfterValidator, Field, StringConstraints

from tether.plumbing.shape import Shape
from tether.tools.rest import is_settable_header

SHORTEST_HIDDEN = 6  # Anything shorter turns up in innocent results.

Key = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^[ -~]+$", max_length=8_000)
]
Setting = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]


@dataclass(frozen=True)
class Secret:
    """A credential ready to send. The empty one is for a URL that has none."""

    headers: dict[str, str] = field(default_factory=dict, repr=False)
    parts: list[str] = field(default_factory=list, repr=False)
    query: dict[str, str] = field(default_factory=dict, repr=False)
    seconds: float | None = None  # How long it may be used, if it is a token that expires.

    def hidden_in(self, text: str) -> str:
        """Some hosts quote the request, most often in an error or in a link to the next page."""
        for part in self.parts:
            if len(part) >= SHORTEST_HIDDEN:
                for spelling in _spellings(part):
                    text = text.replace(spelling, "[hidden]")
        return text


def _spellings(part: str) -> list[str]:
    escaped = [write(part, safe) for write in (quote, quote_plus) for safe in ("", "/", "=", "/=")]
    in_lower_case = [re.sub("%..", lambda code: code[0].lower(), each) for each in escaped]
    nested = quote(escaped[0], safe="")  # In a URL that is a parameter of another.
    in_json = json.dumps(part, ensure_ascii=False)[1:-1]
    found = {part, in_json, html.escape(part), nested, *escaped, *in_lower_case}
    return sorted(found, key=len, reverse=True)


def _header_name(name: str) -> str:
    if not is_settable_header(name):
        raise ValueError("give the name of the header that carries the key, such as X-Api-Key")
    return name.lower()


def _parameter_name(name: str) -> str:
    if not re.fullmatch(r"[\w$.\[\]~-]{1,200}", name := name.strip(), re.ASCII):
        raise ValueError("give the name of the parameter that carries the key, such as api_key")
    return name


class Bearer(Shape):
    type: Literal["bearer"]
    token: Key = Field(repr=False)

    @property
    def secret(self) -> Secret:
        token = self.token.removeprefix("Bearer ")
        return Secret({"authorization": f"Bearer {token}"}, [token])


class Header(Shape):
    type: Literal["header"]
    name: Annotated[str, AfterValidator(_header_name)]
    value: Key = Field(repr=False)

    @property
    def secret(self) -> Secret:
        return Secret({self.name: self.value}, [self.value, self.value.split()[-1]])


class Query(Shape):
    type: Literal["query"]
    name: Annotated[str, AfterValidator(_parameter_name)]
    value: Key = Field(repr=False)

    @property
    def secret(self) -> Secret:
        # Beside its name, even a short key is no coincidence.
        parts = [self.value, f"{self.name}={self.value}"]
        return Secret(parts=parts, query={self.name: self.value})


class Basic(Shape):
    type: Literal["basic"]
    username: str = Field(pattern=r"^[^:]*$", max_length=1_000, repr=False)
    password: str = Field(default="", max_length=4_000, repr=False)

    @property
    def secret(self) -> Secret:
        pair = b64encode(f"{self.username}:{self.password}".encode()).decode()
        # With no password, the user name is the key.
        return Secret({"authorization": f"Basic {pair}"}, [pair, self.password or self.username])


class OAuth(Shape):
    """A client of the client credentials grant. Its secret is a token that has to be fetched."""

    type: Literal["oauth"]
    token_url: Setting
    client_id: Key = Field(repr=False)
    client_secret: Key = Field(repr=False)
    scope: Setting = ""
    audience: Setting = ""
    resource: Setting = ""


Credential = Annotated[Bearer | Header | Query | Basic | OAuth, Field(discriminator="type")]


def settings_of(credential: Credential) -> dict[str, str]:
    """Its fields that are no secret, and so may be read back."""
    shown = {"name", "token_url", "scope", "audience", "resource"}
    return credential.model_dump(include=shown, exclude_defaults=True)
