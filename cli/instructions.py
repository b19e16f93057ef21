"""`tether instructions`: the business's own rules for the model."""

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.client import AsJson, Client, Json, Key, Url, read_file
from cli.failure import MISUSED, Failure
from cli.output import note, say, say_json, table

PATH = "/v1/instructions"
STANDARD_INPUT = Path("-")

app = typer.Typer(help="Tell the assistant how your business works.")


@app.command()
def show(
    version: Annotated[int | None, typer.Option(min=1, help="Default: the one in use.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Show the draft.")] = False,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Print the instructions."""
    if draft and version:
        raise Failure("A draft has no version. Give --draft or --version, not both.", MISUSED)
    path = f"{PATH}/draft" if draft else f"{PATH}/versions/{version}" if version else PATH
    found = Client(key, url).request("GET", path)
    if found["text"] is None:
        raise Failure("There is no draft. `tether instructions set --draft` saves one.")
    if as_json:
        say_json(found)
    elif found["text"]:
        say(found["text"].removesuffix("\n"))
    else:
        note("The instructions are empty. `tether instructions set` gives some.")


@app.command("set")
def set_instructions(
    file: Annotated[Path, typer.Argument(help="A text file, or - for standard input.")] = (
        STANDARD_INPUT
    ),
    draft: Annotated[
        bool, typer.Option("--draft", help="Only save a draft, for `tether eval` to try.")
    ] = False,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty", help="Let an empty text clear the instructions.")
    ] = False,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Put a text in force, as a new version."""
    client, text = Client(key, url), _read(file)
    # A command that fails earlier in a pipe gives nothing, and must not wipe the rules.
    if not (text.strip() or allow_empty):
        raise Failure("The text is empty. To clear the instructions, add --allow-empty.", MISUSED)
    saved = client.request("PUT", f"{PATH}/draft" if draft else PATH, json={"text": text})
    if as_json:
        say_json(saved)
    elif draft:
        say("Saved the draft. `tether eval FILE --draft-instructions` tries it.")
    else:
        say(f"Version {saved['version']} is in use.")


@app.command()
def versions(key: Key = None, url: Url = None, as_json: AsJson = False) -> None:
    """List the versions, newest first."""
    found = Client(key, url).every(f"{PATH}/versions", "versions")
    if as_json:
        say_json({"versions": found})
    elif found:
        table([("VERSION", "REGISTERED", ""), *map(_row, found)])
    else:
        say("There are no versions yet. `tether instructions set` makes one.")


@app.command()
def restore(
    version: Annotated[int, typer.Argument(min=1, help="As `tether instructions versions` shows.")],
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Put an earlier text in force again, as a new version."""
    restored = Client(key, url).request("POST", f"{PATH}/versions/{version}/restore")
    if as_json:
        say_json(restored)
    else:
        say(f"Version {restored['version']}, a copy of version {version}, is in use.")


def _read(file: Path) -> str:
    """The same text, whichever system's editor or shell saved it."""
    if file == STANDARD_INPUT and sys.stdin.isatty():
        note("Type the instructions, then Ctrl-D.")
    content = sys.stdin.buffer.read() if file == STANDARD_INPUT else read_file(file)
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise Failure("This is not UTF-8 text. Save it as plain text, in UTF-8.", MISUSED) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _row(version: Json) -> tuple[int, str, str]:
    moment = f"{version['registered_at'][:16].replace('T', ' ')} UTC"
    return version["version"], moment, "in use" if version["current"] else ""
