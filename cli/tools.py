"""`tether tools`: the catalog."""

import json
from typing import Annotated, Literal
from urllib.parse import quote

import typer

from cli import imports, tool_rules
from cli.client import AsJson, Client, Json, Key, Url, listed
from cli.failure import MISUSED, Failure
from cli.output import say, say_json, table, warn

CHECKS = ("guard", "filter", "hide", "lookup", "rules", "allowances")

Name = Annotated[str, typer.Argument(help="As `tether tools list` shows it.")]

app = typer.Typer(help="Import tools, and say who may use them.")
app.command("import")(imports.import_tools)


@app.command("list")
def list_tools(key: Key = None, url: Url = None, as_json: AsJson = False) -> None:
    """List the catalog."""
    catalog = Client(key, url).request("GET", "/v1/tools")
    if as_json:
        say_json(catalog)
    elif catalog["tools"]:
        _show(catalog["tools"], catalog["warnings"])
    else:
        say("There are no tools yet. `tether tools import` adds some.")


@app.command("set")
def set_tool(
    name: Name,
    audience: Annotated[
        list[str] | None, typer.Option(help="Who may use it, of customer, staff and visitor.")
    ] = None,
    bind: Annotated[
        list[str] | None,
        typer.Option(help="A parameter to hide from the model and fill with the owner's id."),
    ] = None,
    direct: Annotated[
        list[str] | None,
        typer.Option(help="Let it be used with no model, showing these fields of its result."),
    ] = None,
    kind: Annotated[
        Literal["read", "write"] | None, typer.Option(help="A read runs without approval.")
    ] = None,
    approval: Annotated[
        Literal["owner", "staff"] | None, typer.Option(help="Who approves a write.")
    ] = None,
    idempotent: Annotated[
        bool | None, typer.Option("--idempotent/--not-idempotent", help="May a write be retried?")
    ] = None,
    domain: Annotated[str | None, typer.Option(help="The subject it belongs to.")] = None,
    description: Annotated[str | None, typer.Option(help="What the model is told.")] = None,
    guard: tool_rules.Guard = None,
    keep: tool_rules.Keep = None,
    hide: tool_rules.Hide = None,
    lookup: tool_rules.Lookup = None,
    lookup_argument: tool_rules.LookupArguments = None,
    rule: tool_rules.Rules = None,
    allowance: tool_rules.Allowances = None,
    summary: tool_rules.Summaries = None,
    file: tool_rules.File = None,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Change a tool. What you leave out stays as it is, and a later import keeps your changes.

    --audience, --bind, --direct and --hide take lists, with commas between. --rule and --allowance
    replace all that the tool has. '' restores the default.
    """
    if lookup_argument and not lookup:
        raise Failure("--lookup-argument needs --lookup.", MISUSED)
    client = Client(key, url)
    plain = {
        "kind": kind,
        "approval": approval,
        "idempotent": idempotent,
        "domain": domain,
        "description": description,
    }
    edit = tool_rules.read_fields(file) if file else {}
    edit |= {field: value for field, value in plain.items() if value is not None}
    if audience:
        edit["audience"] = [word.lower() for word in listed(audience)] or None
    if bind:
        edit["bind"] = dict.fromkeys(listed(bind), "owner.id")
    if direct:
        edit["direct"] = listed(direct) or None
    if hide:
        edit["hide"] = listed(hide)
    if guard is not None:
        edit["guard"] = guard or None
    if keep is not None:
        edit["filter"] = tool_rules.read_filter(keep)
    if lookup is not None:
        edit["lookup"] = tool_rules.read_lookup(lookup, lookup_argument or [])
    if rule:
        edit["rules"] = [tool_rules.read_rule(each) for each in rule if each]
    if allowance:
        edit["allowances"] = [tool_rules.read_allowance(each) for each in allowance if each]
    if summary:
        saved = client.request("GET", _path(name))["summary"]
        edit["summary"] = tool_rules.read_summaries(summary, saved) if any(summary) else {}
    if not edit:
        raise Failure("Say what to change, as in --audience customer,staff.", MISUSED)
    tool = client.request("PATCH", _path(name), json=edit)
    if as_json:
        say_json(tool)
    else:
        _show([tool], tool["warnings"])


@app.command()
def show(name: Name, key: Key = None, url: Url = None) -> None:
    """Print a tool as JSON, which `set --file` takes back."""
    tool = Client(key, url).request("GET", _path(name))
    warn(tool.pop("warnings"))
    say(json.dumps(tool, ensure_ascii=False, indent=2))


@app.command()
def delete(name: Name, key: Key = None, url: Url = None, as_json: AsJson = False) -> None:
    """Take a tool out of the catalog."""
    Client(key, url).request("DELETE", _path(name))
    if as_json:
        say_json({"deleted": name})
    else:
        say(f"Deleted {name}.")


def _path(name: str) -> str:
    return f"/v1/tools/{quote(name, safe='')}"


def _show(tools: list[Json], warnings: list[str]) -> None:
    table([("NAME", "KIND", "DOMAIN", "AUDIENCE", "BIND", "DIRECT", "CHECKS"), *map(_row, tools)])
    warn(warnings)


def _row(tool: Json) -> list[str]:
    kind = f"write, {tool['approval']} approves" if tool["kind"] == "write" else "read"
    lists = (",".join(tool[field] or "-") for field in ("audience", "bind", "direct"))
    checks = ",".join(field for field in CHECKS if tool[field]) or "-"
    return [tool["name"], kind, tool["domain"], *lists, checks]
