"""What came of each call of a tool."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from models.contracts.turn import DIRECT_ROUND
from tether.actions.views import ActionView
from tether.actions.writes import Findings
from tether.knowledge.retrieval import Passage
from tether.llm.exchange import Call, Reply
from tether.tools.dispatch import Attempt
from tether.turns.loop.own_tools import OWN_TOOLS
from tether.turns.scratch import OpenTurn, reply_key, result_key

# Stands for a name that the model made up, which could quote a person and so stays out of Temporal.
UNKNOWN_TOOL = "unknown"


class Result(BaseModel, frozen=True):
    status: str
    text: str  # What the model is told.
    attempts: int = 0
    ms: int = 0
    http_status: int | None = None
    arguments: dict[str, Any] | None = None  # As validated and bound.
    is_worth_retrying: bool = False
    # Of a write.
    findings: Findings | None = None
    reason: str | None = None  # Why it is denied.
    # What Tether's own tools found or did.
    passages: list[Passage] = []
    found_tools: list[str] = []
    withdrawn: ActionView | None = None

    @classmethod
    def of(cls, attempt: Attempt, arguments: dict[str, Any]) -> Self:
        return cls(
            status=attempt.status,
            text=attempt.text if attempt.status == "ok" else f"Error: {attempt.text}",
            attempts=1,
            http_status=attempt.http_status,
            arguments=arguments,
            is_worth_retrying=attempt.is_worth_retrying,
        )


NOT_RUN = Result(
    status="skipped", text="Error: not run. There was no time, or the round had too many calls."
)


@dataclass(frozen=True)
class Called:
    tool: str
    result: Result


def name_of(call: Call, turn: OpenTurn) -> str:
    return call.name if call.name in turn.profile.tools or call.name in OWN_TOOLS else UNKNOWN_TOOL


def of_round(turn: OpenTurn, round: int) -> list[Called]:
    reply = turn.find(reply_key(round), Reply) or Reply()
    return [
        Called(name_of(call, turn), turn.find(result_key(round, index), Result) or NOT_RUN)
        for index, call in enumerate(reply.calls)
    ]


def of_turn(turn: OpenTurn) -> list[Called]:
    return [called for round in [*turn.rounds, DIRECT_ROUND] for called in of_round(turn, round)]


def asked_for(turn: OpenTurn, own_tool: str) -> str | None:
    """The argument of the model's last sound call of one of Tether's own tools."""
    if own_tool in turn.profile.tools:
        return None
    sound = [c.result for c in of_turn(turn) if (c.tool, c.result.status) == (own_tool, "ok")]
    return next(iter((sound[-1].arguments or {}).values())) if sound else None
