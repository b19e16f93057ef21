"""One conversation as people read it, with its messages and actions."""

from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from models.tables.conversations import Conversation, Message
from tether.actions import store as actions
from tether.actions.views import ActionView
from tether.conversations.views import ConversationView, MessageView
from tether.inbox import guests, notes
from tether.llm import own
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings
from tether.tenancy.callers import Caller

MOST_ACTIONS = 100


class Cited(BaseModel):
    document_id: UUID
    title: str
    url: str | None


class Delivery(BaseModel):
    """Of a message to a chat. One that is pending has a `failure` while something holds it up."""

    status: Literal["pending", "sent", "failed"]
    failure: dict[str, Any] | None


class Transcribed(MessageView):
    """A turn's answer also says how the turn ended, and what it drew on."""

    outcome: str | None = None
    sources: list[Cited] = []
    delivery: Delivery | None = None  # For staff.


class Transcript(ConversationView):
    messages: list[Transcribed]  # The latest, oldest first.
    next_cursor: str | None  # Of the messages before these.
    actions: list[ActionView]
    open_turns: list[UUID]
    unread: int  # By its owner.
    can_mail: bool  # Without a mail server, an address that is left gets nothing.


class StaffTranscript(Transcript):
    private_notes: list[notes.NoteView]
    has_model: bool  # For a draft reply or a translation.
    reply_language: str


async def read(
    tx: Tx, caller: Caller, conversation: Conversation, page: Page, settings: Settings
) -> Transcript:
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
    transcript = Transcript.of(
        conversation,
        for_staff=caller.may("oversee"),
        messages=await _transcribed(tx, [message_view(message, caller) for message in ordered]),
        next_cursor=str(shown[-1].number) if len(latest) > len(shown) else None,
        actions=[
            ActionView.of(action, for_staff=caller.may("oversee"))
            for action in await actions.of_conversation(tx, conversation.id, MOST_ACTIONS)
        ],
        open_turns=open_turns,
        unread=(await guests.unread(tx, [conversation.id])).get(conversation.id, 0),
        can_mail=settings.smtp_url is not None,
    )
    if not caller.may("oversee"):
        return transcript
    if conversation.chat_id:
        await _add_deliveries(tx, transcript.messages)
    return StaffTranscript(
        **vars(transcript),
        private_notes=await notes.of_conversation(tx, conversation.id),
        has_model=own.has_model(caller.tenant, settings),
        reply_language=conversation.reply_language,
    )


async def _transcribed(tx: Tx, messages: list[MessageView]) -> list[Transcribed]:
    answers = {m.turn_id: m.id for m in messages if m.role == "assistant" and m.turn_id}
    turns = await tx.records("select id, outcome, answer from turns where id = any($1)", [*answers])
    endings = {
        answers[turn_id]: {"outcome": outcome, "sources": answer["meta"].get("sources", [])}
        for turn_id, outcome, answer in turns
    }
    return [Transcribed(**vars(message), **endings.get(message.id, {})) for message in messages]


async def _add_deliveries(tx: Tx, messages: list[Transcribed]) -> None:
    by_id = {message.id: message for message in messages}
    query = "select id, status, failure from departures where id = any($1)"
    for message_id, status, failure in await tx.records(query, [*by_id]):
        by_id[message_id].delivery = Delivery(status=status, failure=failure)


def _number(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise Invalid("invalid_cursor", "Pass `cursor` as `next_cursor` gave it.")
    return int(cursor)


def message_view(message: Message, caller: Caller) -> MessageView:
    """A staff member's id may be their email address, which is not a guest's to see."""
    view = MessageView.of(message)
    return view if caller.may("oversee") else view.model_copy(update={"author": None})
