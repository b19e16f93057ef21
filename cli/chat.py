"""`tether chat`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from cli import actions
from cli.client import AsJson, Client, Json, Key, Refused, Url
from cli.conversation import UNANSWERED, Conversation
from cli.failure import FAILED
from cli.output import note, one_line, say, say_json, warn
from cli.speaker import As, Speaker


def chat(
    message: Annotated[
        str | None, typer.Argument(help="Without it, each line you type or pipe is a message.")
    ] = None,
    speaker: As = None,
    session: Annotated[str | None, typer.Option(help="Go on with this conversation.")] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Allow more rounds of tools.")] = False,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Talk to the assistant, as a customer, a member of staff or a visitor."""
    client = Client(key, url)
    conversation = Conversation(client, speaker or Speaker.default(client), session, deep)
    is_typed = message is None and sys.stdin.isatty()
    if is_typed:
        note(f"You are {conversation.speaker}. Ctrl-D ends the chat.")
    all_went_well = True
    for prompt in _lines(is_typed) if message is None else [message]:
        try:
            all_went_well &= _exchange(conversation, prompt, as_json)
        except Refused as refusal:
            if not is_typed:
                raise
            warn([str(refusal)])
    if not (all_went_well or is_typed):
        raise typer.Exit(FAILED)


def _lines(is_typed: bool) -> Iterator[str]:
    if is_typed:
        import readline  # noqa: F401  Importing it gives `input` editing and history.
    with suppress(EOFError):
        while True:
            if line := input("\n> " if is_typed else "").strip():
                yield line


def _exchange(conversation: Conversation, prompt: str, as_json: bool) -> bool:
    """Whether the message was answered, and whatever it confirmed was done."""
    answer = conversation.answer(prompt) if as_json else _stream(conversation, prompt)
    confirmed = [action for action in answer["actions"] if action["status"] == "executing"]
    finished = [actions.finished(conversation, action) for action in confirmed]
    if as_json:
        say_json(answer | {"actions": finished or answer["actions"]})
    else:
        _explain(conversation, answer)
        for action in finished:
            actions.show(action)
    all_done = all(action["status"] == "succeeded" for action in finished)
    return all_done and answer["meta"]["outcome"] not in UNANSWERED


def _stream(conversation: Conversation, prompt: str) -> Json:
    for name, body in conversation.events(prompt):
        if name == "delta":
            say(body["text"], end="")
        elif name == "reset":
            say("\n[That was a draft. Starting again.]")
        elif name == "status" and "tools" in body:
            note(f"[{', '.join(body['tools'])}]")
    say()
    return body


def _explain(conversation: Conversation, answer: Json) -> None:
    meta = answer["meta"]
    is_direct = meta["outcome"] == "direct"  # Then the text itself names its source and actions.
    links = {source["title"]: source["url"] for source in meta.get("sources", [])}
    for title in [] if is_direct else meta["knowledge"]:
        note(one_line(f"Source: {title} {links.get(title) or ''}"))
    for call in meta["explain"].get("tool_calls", []):
        if call["status"] not in ("ok", "staged"):
            warn([f"The call of {call['name']} ended as {call['status']}."])
    for action in answer["actions"]:
        if action["status"] == "pending":
            if not is_direct:
                actions.show(action)
            note(f"To run it: {_confirming(conversation, action)}")
    facts = [meta["outcome"], meta["model"], f"session {answer['session_id']}"]
    if cost := meta.get("usage", {}).get("cost_usd"):
        facts.insert(2, f"${cost:.4f}")
    note(f"({', '.join(filter(None, facts))})")


def _confirming(conversation: Conversation, action: Json) -> str:
    words = ["tether", "actions", "confirm", action["id"]]
    if action["approval"] == "owner":
        words += ["--as", str(conversation.speaker)]
        words += [f"--session={session}" for session in conversation.proof.values()]
    return shlex.join(words)
