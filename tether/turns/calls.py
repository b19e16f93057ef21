"""One call of a tool, checked and then run or staged. A write never runs here."""

import time
from dataclasses import dataclass
from typing import Any
from uuid import uuid5

from pydantic import BaseModel
from pydantic_core import from_json

from models.contracts.turn import ToolCall
from models.tables.base import now
from tether.errors import TryAgain
from tether.llm.exchange import Call, Reply
from tether.services import Services
from tether.tools import schemas
from tether.tools.dispatch import Invocation, dispatch
from tether.turns.work import Work, reply_key, result_key

ATTEMPTS = 3
MOST_IN_A_ROUND = 24
UNKNOWN_TOOL = (
    "unknown"  # In place of a name that the model made up, which could be anyone's words.
)
# A retry needs at least this long before the deadline.
RETRY_SECONDS = 1

STAGED = (
    "Staged, not run: nothing has happened yet. It runs only if {approver} approves it, and Tether"
    " asks for that under your answer. Say briefly that it awaits approval."
)


class Result(BaseModel, frozen=True):
    status: str
    text: str  # What the model is told.
    attempts: int = 0
    ms: int = 0
    http_status: int | None = None
    arguments: dict[str, Any] | None = None  # As validated and bound.


NOT_RUN = Result(
    status="skipped", text="Error: not run. There was no time, or the round had too many calls."
)


@dataclass(frozen=True)
class Called:
    tool: str
    result: Result


def name_of(call: Call, work: Work) -> str:
    return call.name if call.name in work.profile.tools else UNKNOWN_TOOL


def of_round(work: Work, round: int) -> list[Called]:
    reply = work.find(reply_key(round), Reply) or Reply()
    return [
        Called(name_of(call, work), work.find(result_key(round, index), Result) or NOT_RUN)
        for index, call in enumerate(reply.calls)
    ]


async def run(services: Services, work: Work, step: ToolCall, attempt: int) -> Result:
    """Raises TryAgain."""
    call = work.need(reply_key(step.round), Reply).calls[step.index]
    if work.is_handed_off:
        return NOT_RUN
    if call.name not in work.eligible:
        return Result(status="not_offered", text="Error: there is no such tool here.")
    tool = work.profile.tools[call.name]
    try:
        arguments = from_json(call.arguments.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        return _invalid("they are not JSON")
    if isinstance(arguments, dict):
        arguments = tool.bound(arguments, work.owner)
    if problems := schemas.problems(tool.parameters, arguments):
        return _invalid(problems)
    if tool.kind == "write":
        approver = "a member of staff" if tool.approval == "staff" else "the user"
        return Result(status="staged", text=STAGED.format(approver=approver), arguments=arguments)

    if (seconds := min(step.seconds, _seconds_left(step))) <= 0:
        return NOT_RUN
    # The arguments are in the key: a turn that begins again may put another call in this place.
    key = uuid5(work.turn.id, f"{step.round}:{step.index}:{call.name}:{call.arguments}")
    invocation = Invocation(
        work.tenant,
        tool,
        arguments,
        work.owner,
        work.conversation.session_id,
        work.turn.id,
        str(key),
    )
    began = time.monotonic()
    tried = await dispatch(services, invocation, seconds)
    if tried.is_worth_retrying and attempt < ATTEMPTS and _seconds_left(step) > RETRY_SECONDS:
        raise TryAgain(tried.status)
    return Result(
        status=tried.status,
        text=tried.text if tried.status == "ok" else f"Error: {tried.text}",
        attempts=attempt,
        ms=round((time.monotonic() - began) * 1000),
        http_status=tried.http_status,
        arguments=arguments,
    )


def _seconds_left(step: ToolCall) -> float:
    return (step.deadline - now()).total_seconds()


def _invalid(why: str) -> Result:
    return Result(status="invalid_arguments", text=f"Error: the arguments are invalid: {why}.")
