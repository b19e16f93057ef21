from pathlib import Path
from typing import Annotated

import typer

from cli.client import AsJson, Client, Key, Url
from cli.failure import FAILED, MISUSED, Failure
from cli.output import say, say_json


def evaluate(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Conversations, in YAML.")],
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML to this file too.")] = None,
    only: Annotated[str, typer.Option(help="Run the cases whose name has this text.")] = "",
    check: Annotated[
        bool, typer.Option("--check", help="Only read the file, with no server.")
    ] = False,
    draft_instructions: Annotated[
        bool, typer.Option("--draft-instructions", help="Follow the draft of the instructions.")
    ] = False,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Run a file of conversations, and check the answers. No write is ever carried out."""
    from cli.eval import reader, report
    from cli.eval.run import run

    file = reader.read(path)
    cases = {n: c for n, c in enumerate(file.suite.cases) if only.casefold() in c.title.casefold()}
    if not cases:
        raise Failure(f"No case in {path} has “{only}” in its name. Correct --only.", MISUSED)
    if check and as_json:
        say_json({"cases": [case.title for case in cases.values()]})
    elif check:
        say(f"{path} has no mistakes. Cases: {len(cases)}.")
    if check:
        return

    client, results = Client(key, url), []
    for index in cases:
        results.append(run(client, file, index, draft_instructions=draft_instructions))
        if not as_json:
            report.show(path, results[-1])
    if as_json:
        say_json(report.as_json(results))
    else:
        report.show_totals(results)
    if junit:
        report.write_junit(junit, path, results)
    if any(result.misses for result in results):
        raise typer.Exit(FAILED)
