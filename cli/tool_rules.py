"""The flags of `tether tools set` that guard a read or rule on a write."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from cli.client import Json, read_file
from cli.failure import MISUSED, Failure

PERIODS = {"hour": 3600, "day": 24 * 3600, "week": 7 * 24 * 3600}


def _option(metavar: str, about: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=about, rich_help_panel="Guards and rules")


Guard = Annotated[str | None, _option("EXPRESSION", "What must hold for a guest to see a result.")]
Keep = Annotated[
    str | None, _option("[PATH:]EXPRESSION", "Which items of a list a guest sees.", "--filter")
]
Hide = Annotated[list[str] | None, _option("FIELDS", "Fields that a guest's turn never sees.")]
Lookup = Annotated[str | None, _option("TOOL", "The read whose result is a write's `facts`.")]
LookupArguments = Annotated[
    list[str] | None, _option("NAME=EXPRESSION", "An argument of that read. Repeatable.")
]
Rules = Annotated[
    list[str] | None, _option("deny|staff:EXPRESSION", "Repeatable. The first that holds decides.")
]
Allowances = Annotated[
    list[str] | None,
    _option("SUM<=AMOUNT/PERIOD", "Past it, staff decide: 'arguments.amount<=150/day'."),
]
Summaries = Annotated[
    list[str] | None, _option("LANGUAGE:TEMPLATE", "What a person approves. Repeatable.")
]
File = Annotated[
    Path | None, _option("FILE", "Any of the tool's fields as JSON, such as `labels`.", "--file")
]


def _parts(pattern: str, text: str, flag: str, example: str) -> tuple[str, ...]:
    if found := re.fullmatch(pattern, text.strip(), re.DOTALL):
        return found.groups("")
    raise Failure(f"Write it like {flag} '{example}'.", MISUSED)


def read_filter(text: str) -> Json | None:
    if not text:
        return None
    path, keep = _parts(r"(?:([\w.-]+):)?\s*(.+)", text, "--filter", "item.user == owner.id")
    return {"path": path, "keep": keep}


def read_lookup(tool: str, arguments: list[str]) -> Json | None:
    example = "order_id=arguments.order_id"
    pairs = [_parts(r"([^=\s]+)\s*=\s*(.+)", a, "--lookup-argument", example) for a in arguments]
    return {"tool": tool, "arguments": {pair[0]: pair[1] for pair in pairs}} if tool else None


def read_rule(text: str) -> Json:
    then, when = _parts(r"(deny|staff):\s*(.+)", text, "--rule", "staff:arguments.amount > 100")
    return {"when": when, "then": then}


def read_allowance(text: str) -> Json:
    pattern = rf"(.+?)\s*<=\s*([0-9.]+)\s*/\s*({'|'.join(PERIODS)}|[0-9]{{1,9}})"
    total, most, period = _parts(pattern, text, "--allowance", "arguments.amount<=150/day")
    return {"sum": total, "at_most": most, "seconds": PERIODS.get(period) or int(period)}


def read_summaries(texts: list[str], saved: Json) -> Json:
    """Laid over the `saved` ones. A language with no template loses the one that it had."""
    templates = dict(saved)
    for text in texts:
        language, template = _parts(r"([\w-]+):\s*(.*)", text, "--summary", "en:Refund the order")
        templates[language] = template
    return {language: template for language, template in templates.items() if template}


def read_fields(path: Path) -> Json:
    try:
        fields = json.loads(read_file(path))
    except ValueError as error:
        raise Failure(f"{path} is not JSON: {error}.", MISUSED) from None
    if not isinstance(fields, dict):
        raise Failure(f"{path} must hold a JSON object of the tool's fields.", MISUSED)
    return fields
