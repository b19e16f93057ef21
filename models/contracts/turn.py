"""What the turn's workflow and its steps tell each other: ids, names, counts and statuses.

All of it is kept in Temporal's history, so nothing that a person or a tool said belongs here. A
field added later needs a default, or the turns in flight could not be replayed.
"""

from datetime import UTC, datetime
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
RECHECK_ROUND = -1  # The lookups for the actions that a message approves.
CALL_ATTEMPTS = 3  # For each call of the model, of a tool or for a transcript.
LEARNING_SECONDS = 15


class TurnRef(BaseModel, frozen=True):
    tenant_id: UUID
    turn_id: UUID

    @property
    def workflow_id(self) -> str:
        return f"turn-{self.turn_id}"


class Begun(BaseModel, frozen=True):
    """A turn whose scratch is lost begins again, and each beginning has an id of its own."""

    beginning: UUID | None = None


class Ceilings(BaseModel, frozen=True):
    tool_turns: int
    concurrent_tools: int
    output_tokens: int
    tool_seconds: float
    seconds: float


class Routing(TurnRef, frozen=True):
    may_read: bool = False  # Attachments get one chance, and the message is then routed without.


class Unread(BaseModel, frozen=True):
    id: UUID
    kind: str


class Routed(BaseModel, frozen=True):
    """The message's intent, or how long to wait for the others, or what to read first."""

    intent: str | None = None
    wait_seconds: float = 0
    unread: list[Unread] = []
    reading_seconds: float = 0  # For all of them.


class Placed(BaseModel, frozen=True):
    """A model, and its place in the tenant's lineup. Those after the first are fallbacks."""

    model: str
    place: int = 0


class Verdict(BaseModel, frozen=True):
    """The outcome that the gate stops the turn with, or else how it may be answered."""

    stop: Outcome | None = None
    model: str | None = None
    lineup: list[Placed] = []  # That model and those that follow it, less any known to be down.
    learns: bool = False  # The model is also asked for the preferences in the message.
    rechecks: list[str] = []  # The tools of the approved actions whose facts must be fetched again.


class Gated(Begun, frozen=True):
    verdict: Verdict
    ceilings: Ceilings
    deadline: datetime  # The clock starts once the conversation's earlier messages are answered.


class Timed(TurnRef, frozen=True):
    deadline: datetime

    def seconds_left(self) -> float:
        return (self.deadline - datetime.now(UTC)).total_seconds()


class ReadCall(Timed, frozen=True):
    attachment_id: UUID


class Call(Timed, Begun, frozen=True):
    round: int


class ModelCall(Call, frozen=True):
    with_tools: bool
    may_send_back: bool = False
    output_tokens: int
    place: int = 0
    has_fallback: bool = False  # Which must be left time to answer.


class Replied(BaseModel, frozen=True):
    """The tools that a reply calls, in order, or else how it ends the turn."""

    tools: list[str] = []
    is_sent_back: bool = False  # Its answer has a link or an id that the model was not given.
    outcome: Outcome = "answered"
    ceiling: Ceiling | None = None


class ToolCall(Call, frozen=True):
    index: int
    seconds: float  # For each attempt.


class FailedToolCall(ToolCall, frozen=True):
    timed_out: bool  # The last attempt did not report back.
    is_exhausted: bool  # Every attempt was made.
    ms: int


class Ending(TurnRef, Begun, frozen=True):
    outcome: Outcome
    ceiling: Ceiling | None = None


class Accounted(BaseModel, frozen=True):
    outcome: Outcome
    confirmed: list[UUID] = []  # The actions that the message said yes to.
    next_turn_id: UUID | None = None  # The conversation's turn that has been waiting for this one.
