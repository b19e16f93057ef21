"""`tether tools import`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urljoin

import typer

from cli import credentials
from cli.client import AsJson, Client, Json, Key, Refused, Url, listed, read_file
from cli.failure import MISUSED, Failure
from cli.output import note, say, say_json, table, warn

FETCH_SECONDS = 30
LARGEST_DOCUMENT = 100 * 2**20  # Past any upload limit; it stops an endless download.


def import_tools(
    source: Annotated[
        str, typer.Argument(help="An OpenAPI document's file or URL, or with --mcp a server's URL.")
    ],
    base_url: Annotated[
        str | None, typer.Option(help="Where the API is, if not where the document says.")
    ] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only this tag. Repeatable.")] = None,
    operation: Annotated[
        list[str] | None, typer.Option(help="Only this operation. Repeatable.")
    ] = None,
    mcp: Annotated[bool, typer.Option("--mcp", help="Import from an MCP server.")] = False,
    read: Annotated[
        list[str] | None, typer.Option(help="MCP tools that only read. The others are writes.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show, and change nothing.")] = False,
    bearer: credentials.Bearer = None,
    header: credentials.Header = None,
    query: credentials.Query = None,
    basic: credentials.Basic = None,
    client_id: credentials.ClientId = None,
    client_secret: credentials.ClientSecret = None,
    token_url: credentials.TokenUrl = None,
    scope: credentials.Scope = None,
    audience: credentials.Audience = None,
    resource: credentials.Resource = None,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Turn an API's operations into tools, for staff alone until you open them.

    Importing again shows what changed, and keeps your edits.
    """
    if (mcp and (base_url or tag)) or (read and not mcp):
        raise Failure("--base-url and --tag are for OpenAPI, and --read is for --mcp.", MISUSED)
    credential = credentials.read(
        *(bearer, header, query, basic),
        client_id=client_id,
        client_secret=client_secret,
        token_url=token_url,
        scope=scope,
        audience=audience,
        resource=resource,
    )
    client = Client(key, url)
    if mcp:
        credential = credential and credentials.completed(credential, [])
        server = {"url": source, "read": listed(read or []), "operations": operation or []}
        server_and_options = server | {"credential": credential, "dry_run": dry_run}
        report = client.request("POST", "/v1/tools/import/mcp", json=server_and_options)
    else:
        options = {"base_url": base_url, "tag": tag, "operation": operation, "dry_run": dry_run}
        options = {name: value for name, value in options.items() if value}
        report = _import_openapi(client, source, options, credential)
    (say_json if as_json else _show)(report)
    if not report["tools"]:
        raise Failure("No operation became a tool. Mend what was skipped, or widen the filter.")


def _import_openapi(client: Client, source: str, options: Json, credential: Json | None) -> Json:
    is_fetched = source.lower().startswith(("http://", "https://"))
    document = _fetch(source) if is_fetched else read_file(Path(source))

    def send(**more: object) -> Json:
        path, params = "/v1/tools/import/openapi", options | more
        report: Json = client.request("POST", path, content=document, params=params)
        return report

    def take(**more: object) -> Json:
        if credential and not options.get("dry_run"):
            # First, so that a credential that is refused leaves the catalog as it was.
            preview = send(**more, dry_run=True)
            whole = credentials.completed(credential, preview["suggested_credentials"])
            stored = {"url": preview["url"], "credential": whole}
            client.request("PUT", "/v1/credentials", json=stored)
        return send(**more)

    try:
        return take()
    except Refused as refusal:
        if refusal.body.get("error") != "base_url_required":
            raise
        if not is_fetched:
            raise Failure(str(refusal).replace("`base_url`", "--base-url")) from None
        # OpenAPI's rule: an API that names no host is on the one that served its document.
        return take(base_url=urljoin(source, refusal.body["base_path"] or "/"))


def _fetch(url: str) -> bytes:
    import httpx2

    document = bytearray()
    try:
        with httpx2.stream("GET", url, follow_redirects=True, timeout=FETCH_SECONDS) as response:
            if not response.is_success:
                raise Failure(
                    f"{url} answered {response.status_code}. Check the address, or download the "
                    "document and give its file."
                )
            for chunk in response.iter_bytes():
                document += chunk
                if len(document) > LARGEST_DOCUMENT:
                    raise Failure(f"{url} is too large to be an OpenAPI document.")
    except (httpx2.RequestError, httpx2.InvalidURL) as error:
        raise Failure(f"Cannot fetch {url} ({error}). Check that your API is running.") from None
    return bytes(document)


def _show(report: Json) -> None:
    changes = dict.fromkeys(report["added"], "added")
    changes |= {each["name"]: f"changed {', '.join(each['fields'])}" for each in report["changed"]}
    rows = [
        (tool["name"], tool["kind"], tool["domain"], changes.get(tool["name"], "unchanged"))
        for tool in report["tools"]
    ]
    rows += [(name, "", "", "removed") for name in report["removed"]]
    table([("NAME", "KIND", "DOMAIN", "CHANGE"), *rows])
    for skipped in report["skipped"]:
        say(f"Skipped {skipped['operation']}: {skipped['reason']}")
    warn(report["warnings"])
    counts = ", ".join(f"{len(report[n])} {n}" for n in ("added", "changed", "removed", "skipped"))
    say(f"{'A dry run' if report['dry_run'] else 'Imported'} from {report['url']}: {counts}.")
    if report["added"] and not report["dry_run"]:
        note("New tools are for staff alone. `tether tools set` opens one to customers.")
