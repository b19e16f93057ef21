"""What an OpenAPI document says of the credential that its API takes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal
from urllib.parse import urljoin

from pydantic import BaseModel

from tether.imports.document import Document, Json, Unsupported, mapping, sequence, text

MOST_SUGGESTIONS = 10


class Suggestion(BaseModel, frozen=True):
    """A credential without its secrets."""

    type: Literal["bearer", "header", "query", "basic", "oauth"]
    name: str | None = None
    token_url: str | None = None
    scope: str | None = None

    def __str__(self) -> str:
        return {
            "bearer": "a bearer token",
            "header": f"a key in the header {self.name}",
            "query": f"a key in the query parameter {self.name}",
            "basic": "a user name and a password",
            "oauth": f"an OAuth client of {self.token_url}",
        }[self.type]


class Security:
    def __init__(self, document: Document) -> None:
        self._root = root = document.root
        listed = mapping(root.get("components")).get("securitySchemes")
        self.schemes: dict[str, Json] = {}
        for name, scheme in mapping(listed or root.get("securityDefinitions")).items():
            with suppress(Unsupported):
                self.schemes[name] = document.resolved(scheme)

    @property
    def key_places(self) -> set[tuple[str, str]]:
        """Where the API takes its keys. Those parameters are not the model's to fill."""
        schemes = self.schemes.values()
        return {(text(each.get("in")), text(each.get("name")).lower()) for each in schemes}

    def suggestions(self, operations: Iterable[Json], base_url: str) -> list[Suggestion]:
        """First the schemes that these operations name, each with the scopes that they need."""
        scopes: dict[str, dict[str, None]] = {}
        for name, needed in self._requirements(operations):
            scopes.setdefault(name, {}).update(dict.fromkeys(map(text, sequence(needed))))
        found = (
            _suggestion(self.schemes[name], " ".join(scopes.get(name, ())), base_url)
            for name in scopes | self.schemes
            if name in self.schemes
        )
        return [*dict.fromkeys(filter(None, found))][:MOST_SUGGESTIONS]

    def _requirements(self, operations: Iterable[Json]) -> Iterator[tuple[str, object]]:
        stated = (each.get("security", self._root.get("security")) for each in operations)
        for choices in {id(each): each for each in stated}.values():  # The root's is read once.
            # A scheme may be listed again with other scopes, and any one listing will do.
            first: Json = {}
            for choice in sequence(choices):
                for name, needed in mapping(choice).items():
                    first.setdefault(name, needed)
            yield from first.items()


def _suggestion(scheme: Json, scope: str, base_url: str) -> Suggestion | None:
    kind, how = (text(scheme.get(key)).lower() for key in ("type", "scheme"))
    name = text(scheme.get("name"), 200)
    if kind == "apikey" and name and scheme.get("in") in ("header", "query"):
        return Suggestion(type=scheme["in"], name=name)
    if "basic" in (kind, how):
        return Suggestion(type="basic")
    flow = mapping(mapping(scheme.get("flows")).get("clientCredentials"))
    if token_url := text((scheme if scheme.get("flow") == "application" else flow).get("tokenUrl")):
        with suppress(ValueError):
            token_url = urljoin(f"{base_url}/", token_url)
        return Suggestion(type="oauth", token_url=token_url, scope=scope or None)
    # The other flows need a person, who can paste the token that they end in.
    is_token = how == "bearer" or kind in ("oauth2", "openidconnect")
    return Suggestion(type="bearer") if is_token else None
