"""`tether model`: a tenant's own model."""

import sys
from typing import Annotated

import typer

from cli.client import AsJson, Client, Json, Key, Url
from cli.failure import MISUSED, Failure
from cli.output import say, say_json

PATH = "/v1/model"
MENDS = {
    "unavailable": "The provider is down, too slow, or not at that address.",
    "billing": "The account is out of credit. Add some at the provider.",
    "denied": "Check the provider's key, the model's name, the base URL and --api.",
}
REFUSED = "The provider refused the request. Choose a model that takes tools, or the other --api."

app = typer.Typer(help="Answer with a model and a key of your own.")


@app.command()
def show(key: Key = None, url: Url = None, as_json: AsJson = False) -> None:
    """Print the model in use, and whether it is failing."""
    _print(Client(key, url).request("GET", PATH), as_json)


@app.command("set")
def set_model(
    model: Annotated[str, typer.Argument(help="Its name at the provider.")],
    base_url: Annotated[str, typer.Option(help="Such as https://api.openai.com/v1.")],
    api: Annotated[str, typer.Option(help="responses or chat.")] = "responses",
    prices: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="INPUT OUTPUT", help="Dollars per million tokens."),
    ] = None,
    context_tokens: Annotated[int | None, typer.Option(help="Its window.")] = None,
    fall_back: Annotated[
        bool, typer.Option("--fall-back", help="If it fails, use the instance's models.")
    ] = False,
    keep_key: Annotated[bool, typer.Option("--keep-key", help="Read no new key.")] = False,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Use this model. The provider's key is asked for, or read from standard input."""
    client = Client(key, url)
    body = {
        "model": model,
        "base_url": base_url,
        "api": api,
        "api_key": None if keep_key else _read_key(),
        "prices": prices and {"input": prices[0], "output": prices[1]},
        "context_tokens": context_tokens,
        "fall_back": fall_back,
    }
    _print(client.request("PUT", PATH, json=body), as_json)


@app.command("test")
def try_model(key: Key = None, url: Url = None) -> None:
    """Send it a request like a turn's."""
    trial = Client(key, url).request("POST", f"{PATH}/test")
    if not trial["ok"]:
        raise Failure(f"It failed: {_why(trial['failure'], trial['http_status'])}")
    called = "called the tool" if trial["called_tool"] else "called no tool, though it had one"
    say(f"It answered in {trial['ms']:,} ms, and {called}.")


@app.command()
def remove(key: Key = None, url: Url = None) -> None:
    """Delete it and its key, and return to the instance's model."""
    Client(key, url).request("DELETE", PATH)
    say("The instance's model is in use.")


def _read_key() -> str:
    """Never a flag, which the shell's history and the list of processes would keep."""
    if sys.stdin.isatty():
        asked = "The provider's key (empty for none)"
        return str(typer.prompt(asked, default="", hide_input=True, show_default=False, err=True))
    # A command that fails earlier in a pipe gives nothing, and must not wipe the key.
    if not (given := sys.stdin.readline()):
        raise Failure("Pipe in the provider's key, or an empty line if it needs none.", MISUSED)
    return given.strip()


def _print(found: Json, as_json: bool) -> None:
    if as_json:
        say_json(found)
    elif not found["model"]:
        say("The instance's model is in use. `tether model set` gives this tenant its own.")
    else:
        keyed = "with a key" if found["has_key"] else "with no key"
        say(f"{found['model']} at {found['base_url']} is in use, {keyed}.")
        if failure := found["failure"]:
            say(f"It is failing: {_why(failure['kind'], failure['http_status'])}")


def _why(kind: str, http_status: int | None) -> str:
    status = f" (HTTP {http_status})" if http_status else ""
    return f"{kind}{status}. {MENDS.get(kind, REFUSED)}"
