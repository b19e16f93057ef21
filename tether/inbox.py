"""Conversations as people read them: listed, or one with its messages and actions."""

from uuid import UUID

from pydantic import BaseModel

from models.tables.conversations import Conversation, Message
from tether.actions import store as actions
from tether.actions.views import ActionView
from tether.conversations.views import ConversationView, MessageView, Status
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid
from tether.plumbing.paging import Page
from tether.plumbing.shape import Shape
from tether.tenancy.callers import Caller
from tether.tenancy.owners import OwnerKind

MOST_ACTIONS = 100


class Filter(Shape):
    status: Status | None = None
    owner_kind: OwnerKind | None = None
    owner_id: str | None = None


class Listed(ConversationView):
    last_message: MessageView | None


class Cited(BaseModel):
    document_id: UUID
    title: str
    url: str | None


class Transcribed(MessageView):
    """A turn's answer also says how the turn ended, and what it drew on."""

    outcome: str | None = None
    sources: list[Cited] = []


class Transcript(ConversationView):
    messages: list[Transcribed]  # The latest, oldest first.
    next_cursor: str | None  # Of the messages before these.
    actions: list[ActionView]
    open_turns: list[UUID]


async def listed(
    tx: Tx, caller: Caller, page: Page, wanted: Filter
) -> tuple[list[Listed], str | None]:
    """The most recently active first."""
    conversations, cursor = await page.of(
        tx,
        Conversation,
        """
        select * from conversations where tenant_id = current_tenant()
            and ($1::text is null or (handed_off_at is not null) = ($1 = 'handed_off'))
            and ($2::text is null or owner_kind = $2) and ($3::text is null or owner_id = $3)
            and ((owner_kind, owner_id) = ($4, $5) or $6 and ($4 is null or owner_kind <> 'staff'))
        """,
        wanted.status,
        wanted.owner_kind,
        wanted.owner_id,
        caller.owner and caller.owner.kind,
        caller.owner and caller.owner.id,
        caller.may("oversee"),
        by="updated_at",
    )
    latest = await tx.all(
        Message,
        "select last.* from unnest($1::uuid[]) listed (id), lateral (select * from messages"
        " where conversation_id = listed.id order by number desc limit 1) last",
        [conversation.id for conversation in conversations],
    )
    last = {message.conversation_id: _view(message, caller) for message in latest}
    return [
        Listed.of(each, for_staff=caller.may("oversee"), last_message=last.get(each.id))
        for each in conversations
    ], cursor


async def read(tx: Tx, caller: Caller, conversation: Conversation, page: Page) -> Transcript:
    latest = await tx.all(
        Message,
        "select * from messages where conversation_id = $1 and number < $2"
        " order by number desc limit $3",
        conversation.id,
        _number(page.cursor) if page.cursor else conversation.last_number + 1,
        page.limit + 1,
    )
    shown = latest[: page.limit]
    ordered = sorted(shown, key=lambda message: (message.position, message.number))
    open_turns = await tx.value(
        "select array(select id from turns"
        " where conversation_id = $1 and finished_at is null order by number)",
        conversation.id,
    )
    return Transcript.of(
        conversation,
        for_staff=caller.may("oversee"),
        messages=await _transcribed(tx, [_view(message, caller) for message in ordered]),
        next_cursor=str(shown[-1].number) if len(latest) > len(shown) else None,
        actions=map(
            ActionView.of, await actions.of_conversation(tx, conversation.id, MOST_ACTIONS)
        ),
        open_turns=open_turns,
    )


async def _transcribed(tx: Tx, messages: list[MessageView]) -> list[Transcribed]:
    answers = {m.turn_id: m.id for m in messages if m.role == "assistant" and m.turn_id}
    turns = await tx.records("select id, outcome, answer from turns where id = any($1)", [*answers])
    endings = {
        answers[turn_id]: {"outcome": outcome, "sources": answer["meta"].get("sources", [])}
        for turn_id, outcome, answer in turns
    }
    return [Transcribed(**vars(message), **endings.get(message.id, {})) for message in messages]


def _number(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise Invalid("invalid_cursor", "Pass `cursor` as `next_cursor` gave it.")
    return int(cursor)


def _view(message: Message, caller: Caller) -> MessageView:
    """A staff member's id may be their email address, which is not a guest's to see."""
    view = MessageView.of(message)
    return view if caller.may("oversee") else view.model_copy(update={"author": None})
