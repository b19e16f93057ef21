import textwrap
from pathlib import Path
from typing import Annotated

import typer

from cli.client import AsJson, Client, Url
from cli.failure import Failure
from cli.output import note, say_json


def analyze(
    path: Annotated[Path, typer.Argument(exists=True, help="A repository, or one file of it.")],
    suggest: Annotated[
        bool, typer.Option("--suggest", help="File the words as a suggestion for the domain pack.")
    ] = False,
    key: Annotated[str | None, typer.Option(help="The CI key. Default: TETHER_CI_KEY.")] = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Find a repository's domain words, without running it.

    Reads OpenAPI documents, translation files, and routes and models in Python, TypeScript,
    JavaScript and C#. Honours .gitignore. Only --suggest sends anything, and only the words.
    """
    from cli.analyze import repository

    client = Client(key, url, "TETHER_CI_KEY") if suggest else None
    found = repository.analyze(path)
    suggestion = None
    if client and found.lexicon:
        body = {"lexicon": found.lexicon, "source": "tether analyze"}
        suggestion = client.request("POST", "/v1/domain-pack/suggestions", json=body)

    if as_json:
        skipped = [{"file": file, "reason": reason} for file, reason in found.skipped.items()]
        report = {"lexicon": found.lexicon, "files_read": found.files_read, "skipped": skipped}
        say_json(report | {"suggestion": suggestion})
    else:
        for file, reason in found.skipped.items():
            note(f"Skipped {file!r}: {reason}.")
        for domain, words in found.lexicon.items():
            listed = textwrap.fill(", ".join(words), 98)
            typer.echo(f"{typer.style(domain, bold=True)}\n{textwrap.indent(listed, '  ')}")
        if suggestion:
            typer.echo("\nFiled as a suggestion. It waits in the dashboard, under Repository.")
    if not found.lexicon:
        raise Failure(
            f"Found no domain words in {path} (files read: {found.files_read}). Point to a folder "
            "with routes, models, translations or an OpenAPI document that git does not ignore."
        )
