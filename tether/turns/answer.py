"""A turn's answer, as the API gives it."""

from collections.abc import Sequence
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from models.contracts.turn import Ceiling, Outcome
from tether.actions.views import ActionView
from tether.attachments.views import AttachmentView
from tether.blocks import Block
from tether.spend.ledger import Spent
from tether.tenancy.callers import Caller
from tether.turns.route.understanding import Languages


def _if_set() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class Source(BaseModel):
    document_id: UUID
    title: str
    url: str | None
    text: str


class RouteExplained(BaseModel):
    intent: str
    domains: list[str] = []
    tools: list[str] = []


class MemoryExplained(BaseModel):
    owner: str
    prior_messages: int = 0
    preference_keys: list[str] = []


class CallExplained(BaseModel):
    name: str
    status: str
    attempts: int
    ms: int
    arguments: dict[str, Any] | None = _if_set()  # In an evaluation alone.


class CheckExplained(BaseModel):
    """Present when the answer's check found something."""

    sent_back: list[str] = []  # The links and ids that the model was asked to mend.
    removed_links: list[str] = []
    unknown_ids: list[str] = []
    unknown_sums: list[str] = []
    flagged: bool = False


class Fault(BaseModel):
    kind: Literal["no_model", "model", "section", "tool", "fields"]
    name: str | None = _if_set()
    status: str | None = _if_set()
    http_status: int | None = _if_set()
    unknown: list[str] | None = _if_set()  # The names in `direct` that the result lacks.
    fields: list[str] | None = _if_set()  # Those that it has.


class Explanation(BaseModel):
    route: RouteExplained | None = None
    memory: MemoryExplained
    tool_calls: list[CallExplained] = []
    ceiling: Ceiling | None = None
    check: CheckExplained | None = _if_set()
    faults: list[Fault] | None = _if_set()  # In an evaluation alone.


class Meta(BaseModel):
    outcome: Outcome
    model: str | None = None
    preview: bool = False
    language: Languages
    knowledge: list[str] = []
    sources: list[Source] | None = _if_set()
    usage: Spent = Spent()
    explain: Explanation


class Answer(BaseModel):
    turn_id: UUID | None  # None when Tether was too busy to accept the message.
    session_id: str | None
    response_id: str | None = None
    text: str
    blocks: Sequence[Block]
    actions: Sequence[ActionView] = ()
    attachments: list[AttachmentView] | None = _if_set()  # The question's, with transcripts.
    meta: Meta


def as_seen_by(caller: Caller, answer: dict[str, Any]) -> dict[str, Any]:
    meta = dict(answer["meta"])
    if not caller.may("oversee"):
        del meta["usage"]
    if not caller.may("debug"):
        meta["explain"] = {"memory": meta["explain"]["memory"]}
    return answer | {"meta": meta}
