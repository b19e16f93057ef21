"""The flags that give an imported API's credential."""

from typing import Annotated

import typer

from cli.client import Json
from cli.failure import MISUSED, Failure
from cli.output import note


def _flag(metavar: str, help: str | None = None) -> object:
    panel = "The API's credential, which Tether stores encrypted"
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel)


Bearer = Annotated[str | None, _flag("TOKEN")]
Header = Annotated[str | None, _flag("NAME:VALUE")]
Query = Annotated[str | None, _flag("NAME=VALUE", "A key in the query.")]
Basic = Annotated[str | None, _flag("USER:PASSWORD")]
ClientId = Annotated[str | None, _flag("ID", "Of an OAuth client.")]
ClientSecret = Annotated[str | None, _flag("SECRET")]
TokenUrl = Annotated[str | None, _flag("URL", "Default: the document's.")]
Scope = Annotated[str | None, _flag("SCOPES", "Default: those that the operations need.")]
Audience = Annotated[str | None, _flag("AUDIENCE", "If the token's server asks for one.")]
Resource = Annotated[str | None, _flag("URL", "If the token's server asks for one.")]


def read(
    bearer: str | None,
    header: str | None,
    query: str | None,
    basic: str | None,
    **oauth: str | None,
) -> Json | None:
    given: list[Json] = []
    if bearer is not None:
        given.append({"type": "bearer", "token": bearer})
    if header is not None:
        name, _, value = header.partition(":")
        given.append({"type": "header", "name": name.strip(), "value": value.strip()})
    if query is not None:
        name, _, value = query.partition("=")
        given.append({"type": "query", "name": name, "value": value})
    if basic is not None:
        username, _, password = basic.partition(":")
        given.append({"type": "basic", "username": username, "password": password})
    if client := {name: value for name, value in oauth.items() if value is not None}:
        if not client.keys() >= {"client_id", "client_secret"}:
            raise Failure("An OAuth client needs both --client-id and --client-secret.", MISUSED)
        given.append({"type": "oauth", **client})
    if len(given) > 1:
        raise Failure("Give one of --bearer, --header, --query, --basic and --client-id.", MISUSED)
    return given[0] if given else None


def completed(credential: Json, suggestions: list[Json]) -> Json:
    """An OAuth client takes from the document what its flags left out."""
    if credential["type"] != "oauth":
        return credential
    suggested = next((each for each in suggestions if each["type"] == "oauth"), {})
    if "token_url" not in credential:
        if not suggested:
            raise Failure("Pass --token-url, the address that gives out tokens.", MISUSED)
        note(f"Tokens come from {suggested['token_url']}, as the document says.")
    return {name: value for name, value in suggested.items() if value} | credential
