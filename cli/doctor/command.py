import asyncio
from dataclasses import asdict
from typing import Annotated

import typer

from cli.client import AsJson
from cli.failure import FAILED
from cli.output import one_line, say, say_json

COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


def doctor(
    timeout: Annotated[
        float, typer.Option(min=0.1, help="Seconds to wait for a worker, a server or a model.")
    ] = 20,
    as_json: AsJson = False,
) -> None:
    """Check settings, database, each channel, Temporal, a worker, the API, the model and its price.

    Run it where Tether runs, with the same settings. Each model is sent a turn's request.
    """
    from cli.doctor.checks import examine

    findings = asyncio.run(examine(timeout))
    is_well = all(finding.status != "failed" for finding in findings)
    if as_json:
        say_json({"ok": is_well, "checks": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.status:<9}", colour=COLOURS[finding.status], end="")
            say(f"{finding.name:<12}{one_line(finding.message)}")
    if not is_well:
        raise typer.Exit(FAILED)
