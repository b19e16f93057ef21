"""All that Tether holds about one customer, as one document."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from models.tables.actions import Action
from models.tables.base import now
from models.tables.conversations import Conversation, Message
from tether.actions.views import ActionView
from tether.conversations.views import ConversationView, MessageView
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound

_THEIRS = "tenant_id = current_tenant() and owner_kind = 'customer' and owner_id = $1"
_WITHIN = "where conversation_id = any($1)"

Entry = dict[str, Any]


async def customer(tx: Tx, customer_id: str) -> Entry:
    held = {
        "conversations": await _conversations(tx, customer_id),
        "preferences": await _entries(
            tx,
            f"select key, value, confidence, updated_at from preferences where {_THEIRS}"
            " order by key",
            customer_id,
        ),
        "allowances": await _entries(
            tx, f"select tool, amount, drawn_at from draws where {_THEIRS} order by 3", customer_id
        ),
        "context": await _entries(
            tx,
            "select name, content, expires_at from context_cache"
            " join (select id, name from context_sections) s on s.id = section_id"
            f" where {_THEIRS} order by name",
            customer_id,
        ),
    }
    if not any(held.values()):
        raise NotFound("unknown_customer", "Tether holds nothing about a customer with this id.")
    return {"customer_id": customer_id, "exported_at": now(), **held}


async def _conversations(tx: Tx, customer_id: str) -> list[Entry]:
    query = f"select * from conversations where {_THEIRS} order by created_at"
    conversations = await tx.all(Conversation, query, customer_id)
    ids = [conversation.id for conversation in conversations]
    parts = {
        "messages": await _messages(tx, ids),
        "private_notes": await _private_notes(tx, ids),
        "turns": await _turns(tx, ids),
        "actions": await _actions(tx, ids),
        "events": await _events(tx, ids),
    }
    return [
        ConversationView.of(each, for_staff=True).model_dump(exclude={"assignee"})
        | {"note": each.note or []}
        | {name: part[each.id] for name, part in parts.items()}
        for each in conversations
    ]


async def _messages(tx: Tx, ids: list[UUID]) -> dict[UUID, list[Entry]]:
    query = f"select * from messages {_WITHIN} order by position, number"
    # Which member of staff wrote a reply is that member's data, not the customer's.
    return _grouped(
        (message.conversation_id, MessageView.of(message).model_dump(exclude={"author"}))
        for message in await tx.all(Message, query, ids)
    )


async def _private_notes(tx: Tx, ids: list[UUID]) -> dict[UUID, list[Entry]]:
    query = (
        f"select conversation_id, id, text, created_at from private_notes {_WITHIN}"
        " order by created_at"
    )
    return _grouped((note.pop("conversation_id"), note) for note in await _entries(tx, query, ids))


async def _turns(tx: Tx, ids: list[UUID]) -> dict[UUID, list[Entry]]:
    query = (
        "select conversation_id, id, created_at, finished_at, outcome, route, answer"
        f" from turns {_WITHIN} order by number"
    )
    return _grouped((turn.pop("conversation_id"), turn) for turn in await _entries(tx, query, ids))


async def _actions(tx: Tx, ids: list[UUID]) -> dict[UUID, list[Entry]]:
    actions = await tx.all(Action, f"select * from actions {_WITHIN} order by created_at", ids)
    attempts = await _entries(
        tx,
        "select action_id, number, status, http_status, result, created_at, finished_at"
        " from executions where action_id = any($1) order by number",
        [action.id for action in actions],
    )
    executions = _grouped((attempt.pop("action_id"), attempt) for attempt in attempts)
    return _grouped(
        (
            each.conversation_id,
            ActionView.of(each).model_dump() | {"executions": executions[each.id]},
        )
        for each in actions
    )


async def _events(tx: Tx, ids: list[UUID]) -> dict[UUID, list[Entry]]:
    """What the webhook was told of, and when. Their bodies repeat the rest of the document."""
    query = (
        f"select conversation_id, id, type, status, created_at from events {_WITHIN}"
        " order by created_at"
    )
    return _grouped((each.pop("conversation_id"), each) for each in await _entries(tx, query, ids))


async def _entries(tx: Tx, query: str, *args: object) -> list[Entry]:
    return [dict(record) for record in await tx.records(query, *args)]


def _grouped(pairs: Iterable[tuple[UUID, Entry]]) -> dict[UUID, list[Entry]]:
    groups = defaultdict(list)
    for parent_id, entry in pairs:
        groups[parent_id].append(entry)
    return groups
