"""What the turn's workflow and its steps tell each other: ids, names, counts and statuses.

All of it is kept in Temporal's history, so nothing that a person or a tool said belongs here. A
field added later needs a default, or the turns in flight could not be replayed.
"""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

Outcome = Literal[
    "answered",
    "direct",
    "greeting",
    "out_of_scope",
    "handoff",
    "preference",
    "action_decided",
    "over_quota",
    "over_budget",
    "no_answer",
    "busy",
]
Ceiling = Literal["tool_turns", "output_tokens", "time"]

# Rounds of the model count from 1. This one is the call that Tether makes without a model.
DIRECT_ROUND = 0


class TurnRef(BaseModel, frozen=True):
    tenant_id: UUID
    turn_id: UUID


class Step(TurnRef, frozen=True):
    handle: UUID | None = None  # Of the worker's copy of the turn, if no step has run elsewhere.


class Ceilings(BaseModel, frozen=True):
    tool_turns: int
    concurrent_tools: int
    output_tokens: int
    tool_seconds: float
    seconds: float


class Verdict(BaseModel, frozen=True):
    """The outcome that the gate stops the turn with, or else how it may be answered."""

    stop: Outcome | None = None
    model: str | None = None


class Prepared(BaseModel, frozen=True):
    intent: str
    verdict: Verdict
    ceilings: Ceilings
    deadline: datetime  # The clock starts once the conversation's earlier messages are answered.
    handle: UUID


class ModelCall(Step, frozen=True):
    round: int
    with_tools: bool
    output_tokens: int
    deadline: datetime


class Replied(BaseModel, frozen=True):
    """The tools that a reply calls, in order, or else how it ends the turn."""

    tools: list[str] = []
    outcome: Outcome = "answered"
    ceiling: Ceiling | None = None


class ToolCall(Step, frozen=True):
    round: int
    index: int
    seconds: float
    deadline: datetime


class Ending(Step, frozen=True):
    outcome: Outcome
    ceiling: Ceiling | None = None


class Accounted(BaseModel, frozen=True):
    outcome: Outcome
    confirmed: list[UUID] = []  # The actions that the message said yes to.
