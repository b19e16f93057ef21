"""`tether actions`: the writes that wait for a person."""

from typing import Annotated, Literal
from uuid import UUID

import typer

from cli.client import AsJson, Client, Json, Key, Url
from cli.conversation import Conversation
from cli.failure import MISUSED, Failure
from cli.output import note, one_line, say, say_json, table
from cli.speaker import STAFF_ID, Speaker, as_option

WAIT_SECONDS = 120
STAFF = Speaker("staff", STAFF_ID)
COLOURS = {"pending": "yellow", "succeeded": "green", "failed": "red", "unknown": "red"}

Status = Literal["pending", "executing", "succeeded", "failed", "unknown", "rejected", "expired"]
Decision = Literal["confirm", "reject"]
As = Annotated[Speaker | None, as_option("staff")]
Session = Annotated[str | None, typer.Option(help="A visitor's session, which is their proof.")]
Id = Annotated[
    UUID | None, typer.Argument(help="Without it, you are asked about each that waits for you.")
]

app = typer.Typer(help="See, confirm and reject the writes that wait for approval.")


@app.command("list")
def list_actions(
    status: Annotated[Status, typer.Option(help="Which to list.")] = "pending",
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """List the tenant's actions, newest first."""
    found = Client(key, url).every("/v1/actions", "actions", params={"status": status})
    if as_json:
        say_json({"actions": found})
    elif found:
        rows = [(a["id"], _owner(a), a["approval"], a["summary"]) for a in found]
        table([("ID", "OWNER", "APPROVAL", "ACTION"), *rows])
    else:
        say(f"No action is {status}.")


@app.command()
def confirm(
    id: Id = None,
    speaker: As = None,
    session: Session = None,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Approve an action, and wait until it has run."""
    _decide("confirm", id, Conversation(Client(key, url), speaker or STAFF, session), as_json)


@app.command()
def reject(
    id: Id = None,
    speaker: As = None,
    session: Session = None,
    key: Key = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Decline an action, so that it never runs."""
    _decide("reject", id, Conversation(Client(key, url), speaker or STAFF, session), as_json)


def show(action: Json) -> None:
    status = action["status"]
    say(one_line(f"{status.capitalize()}: {action['summary']}"), colour=COLOURS.get(status))


def finished(party: Conversation, action: Json) -> Json:
    path, headers = f"/v1/actions/{action['id']}", party.speaker.headers(party.client)
    return party.client.outlast(
        "executing", path, WAIT_SECONDS, headers=headers, params=party.proof
    )


def _decide(decision: Decision, id: UUID | None, party: Conversation, as_json: bool) -> None:
    if party.speaker.kind == "visitor" and not party.session_id:
        raise Failure("A visitor is known by their session. Pass --session.", MISUSED)
    if as_json and not id:
        raise Failure("--json asks no questions, so give the action's id.", MISUSED)
    options = {"headers": party.speaker.headers(party.client), "params": party.proof}
    for chosen in [id] if id else _chosen(decision, party):
        action = party.client.request("POST", f"/v1/actions/{chosen}/{decision}", **options)
        if decision == "confirm":
            action = finished(party, action)
        (say_json if as_json else show)(action)
        if action["status"] == "pending" and not as_json:
            say("It has gone to staff for approval.")
        elif action["status"] not in ("succeeded", "rejected", "pending"):
            raise Failure(_why_not(action))


def _chosen(decision: Decision, party: Conversation) -> list[str]:
    pending = party.client.every(
        "/v1/actions",
        "actions",
        headers=party.speaker.headers(party.client),
        params={"status": "pending"} | party.proof,
    )
    theirs = [action for action in reversed(pending) if _is_for(party.speaker, action)]
    if not theirs:
        raise Failure(
            f"No action waits for {party.speaker}. `tether actions list` shows whose they are, "
            "and --as speaks for an owner."
        )
    chosen = []
    for action in theirs:
        show(action)
        note(f"Asked for by {_owner(action)}.")
        if typer.confirm(f"{decision.capitalize()} it?"):
            chosen.append(action["id"])
    return chosen


def _is_for(speaker: Speaker, action: Json) -> bool:
    if action["approval"] == "staff":
        return speaker.kind == "staff"
    return _owner(action) == speaker


def _owner(action: Json) -> Speaker:
    kind = action["owner"]["kind"]
    return Speaker(kind, "" if kind == "visitor" else action["owner"]["id"])


def _why_not(action: Json) -> str:
    if action["status"] == "executing":
        return "It is confirmed but has not finished. `tether doctor` tells if a worker is running."
    if action["status"] == "unknown":
        return (
            "It may or may not have happened. Look at your API, then resolve it in the dashboard."
        )
    said = [f"It said: {run['result']}" for run in action.get("executions", []) if run["result"]]
    return one_line(" ".join(["Your API did not carry it out.", *said[-1:]]))
