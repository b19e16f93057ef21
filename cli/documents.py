"""`tether documents`: what the assistant can quote."""

import time
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from cli.client import AsJson, Client, Json, Key, Refused, Url, listed, read_file
from cli.failure import MISUSED, Failure
from cli.output import say, say_json, table

PATH = "/v1/knowledge"

app = typer.Typer(help="Upload the documents that the assistant answers from.")


@app.command()
def upload(
    files: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="Markdown, text, HTML, PDF, DOCX, XLSX, PPTX, CSV or EML.",
        ),
    ],
    title: Annotated[str | None, typer.Option(help="Default: the document's own.")] = None,
    link: Annotated[str | None, typer.Option(help="The page to cite as its source.")] = None,
    audience: Annotated[
        list[str] | None,
        typer.Option(help="Who may be told of it, of customer, staff and visitor. Default: all."),
    ] = None,
    replace: Annotated[
        UUID | None, typer.Option(metavar="ID", help="Make it this document's new version.")
    ] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait; 0 only uploads.")] = 600,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Upload files, and wait until they are ready to be searched."""
    if len(files) > 1 and (title or link or replace):
        raise Failure("--title, --link and --replace describe one file. Give only one.", MISUSED)
    client = Client(key, url)
    details = {"title": title, "url": link, "audience": ",".join(listed(audience or [])).lower()}
    sent = [_send(client, file, details, replace) for file in files]
    deadline = time.monotonic() + wait
    for document in sent:
        if wait and document["id"]:
            left = deadline - time.monotonic()
            document |= client.outlast("indexing", f"{PATH}/{document['id']}", left)
    _show(sent, "file", as_json)
    statuses = [document["status"] for document in sent]
    if "failed" in statuses and replace and _is_served(client, replace):
        raise Failure("The new version could not be read. The old version still answers.")
    if "failed" in statuses:
        raise Failure(f"{statuses.count('failed')} of {len(sent)} could not be read.")
    if wait and "indexing" in statuses:
        raise Failure("Indexing has not finished. `tether doctor` tells if a worker is running.")


@app.command("list")
def list_documents(key: Key = None, url: Url = None, as_json: AsJson = False) -> None:
    """List the documents, newest first."""
    _show(Client(key, url).every(PATH, "documents"), "title", as_json)


@app.command()
def delete(
    id: Annotated[UUID, typer.Argument(help="As `tether documents list` shows it.")],
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Delete a document."""
    Client(key, url).request("DELETE", f"{PATH}/{id}")
    if as_json:
        say_json({"deleted": str(id)})
    else:
        say(f"Deleted {id}.")


def _send(client: Client, file: Path, details: Json, replace: UUID | None) -> Json:
    method, path = ("PUT", f"{PATH}/{replace}") if replace else ("POST", PATH)
    try:
        document: Json = client.request(
            method, path, data=details, files={"file": (file.name, read_file(file))}
        )
    except Refused as refusal:
        if refusal.status != 413:  # Any other refusal would meet the next file too.
            raise
        document = {"id": None, "status": "failed", "reason": str(refusal)}
    return document | {"file": str(file)}


def _is_served(client: Client, id: UUID) -> bool:
    return client.request("GET", f"{PATH}/{id}")["serving_version"] is not None


def _show(documents: list[Json], name: str, as_json: bool) -> None:
    if as_json:
        say_json({"documents": documents})
    else:
        rows = [(d["id"] or "-", d["status"], d[name], d["reason"] or "") for d in documents]
        table([("ID", "STATUS", name.upper(), ""), *rows])
        for document in documents:
            for warning in document.get("warnings", ()):
                say(f"{document[name]}: {warning}")
