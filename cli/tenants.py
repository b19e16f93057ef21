"""`tether tenants`."""

from typing import Annotated, Literal

import typer
from dotenv import set_key

from cli.client import DOT_ENV, SECRET_KEY, AsJson, Client, Url, read_env
from cli.failure import MISUSED, Failure
from cli.output import note, say, say_json, table

ADMIN_KEY = "TETHER_ADMIN_KEY"
VARIABLES = {
    SECRET_KEY: "secret_key",
    "TETHER_PUBLISHABLE_KEY": "publishable_key",
    "TETHER_CI_KEY": "ci_key",
    "TETHER_SIGNING_SECRET": "signing_secret",
}

AdminKey = Annotated[str | None, typer.Option(help=f"The admin key. Default: {ADMIN_KEY}.")]

app = typer.Typer(help="Create and list tenants, with the admin key.")


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="The business's name, as the assistant says it.")],
    plan: Annotated[
        Literal["starter", "growth", "scale"], typer.Option(help="Sets its quotas and ceilings.")
    ] = "starter",
    origin: Annotated[
        list[str] | None, typer.Option(help="A site that may show the widget. Repeatable.")
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Add the keys to .env, where commands look for them.")
    ] = False,
    key: AdminKey = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Create a tenant. Its keys are shown once."""
    client = Client(key, url, ADMIN_KEY)
    if save:
        _make_room()
    body = {"name": name, "plan": plan, "allowed_origins": origin or []}
    tenant = client.request("POST", "/v1/admin/tenants", json=body)
    keys = {variable: tenant[field] for variable, field in VARIABLES.items()}
    if save:
        for variable, value in keys.items():
            set_key(DOT_ENV, variable, value, quote_mode="never")
    if as_json:
        say_json(tenant)
    elif save:
        say(f"Created {name} ({tenant['id']}). Its keys are in {DOT_ENV}: keep that out of git.")
    else:
        note(f"Created {name} ({tenant['id']}). These keys are not shown again.")
        say("\n".join(f"{variable}={value}" for variable, value in keys.items()))


@app.command("list")
def list_tenants(key: AdminKey = None, url: Url = None, as_json: AsJson = False) -> None:
    """List the tenants, newest first."""
    found = Client(key, url, ADMIN_KEY).every("/v1/admin/tenants", "tenants")
    if as_json:
        say_json({"tenants": found})
    else:
        table([("ID", "PLAN", "NAME"), *((t["id"], t["plan"], t["name"]) for t in found)])


def _make_room() -> None:
    """Before the tenant exists, because neither its keys nor the old ones can be shown again."""
    if held := sorted(VARIABLES.keys() & read_env(DOT_ENV).keys()):
        raise Failure(
            f"{DOT_ENV} already has {held[0]}. Move that tenant's keys out, or leave out --save.",
            MISUSED,
        )
    try:
        DOT_ENV.touch(mode=0o600)
    except OSError as error:
        raise Failure(f"Cannot write {DOT_ENV}: {error.strerror}. Leave out --save.") from None
