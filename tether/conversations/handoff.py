"""Passing a conversation between the assistant and the staff."""

from models.tables.conversations import Conversation
from tether.conversations.views import about
from tether.events import log as events
from tether.language.notice import Notice
from tether.packs.pack import Pack
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.tenancy import audit

HANDED_OFF = Notice(
    en="I am passing this conversation to our team. A person will reply here.",
    ka="საუბარს ჩვენს გუნდს გადავცემ. თანამშრომელი აქვე გიპასუხებთ.",
    ru="Передаю разговор нашей команде. Сотрудник ответит вам здесь.",
)


def message(pack: Pack, language: str) -> str:
    return pack.handoff_message or HANDED_OFF.say(language)


async def begin(tx: Tx, conversation: Conversation, actor: str, reason: str | None = None) -> bool:
    """False if the staff have it already."""
    return await _switch(tx, conversation, actor, reason, to_staff=True)


async def release(tx: Tx, conversation: Conversation, actor: str) -> bool:
    return await _switch(tx, conversation, actor, None, to_staff=False)


async def _switch(
    tx: Tx, conversation: Conversation, actor: str, reason: str | None, *, to_staff: bool
) -> bool:
    if not await tx.value(
        "update conversations set handed_off_at = case when $2 then now() end,"
        " handoff_reason = $3, updated_at = clock_timestamp()"
        " where id = $1 and (handed_off_at is null) = $2 returning true",
        conversation.id,
        to_staff,
        reason,
    ):
        return False
    status = "handed_off" if to_staff else "released"
    await audit.record(
        tx, actor, "conversation.handoff" if to_staff else "conversation.released", conversation.id
    )
    data = about(conversation) | {"status": status} | ({"reason": reason} if reason else {})
    await events.record(tx, "conversation.handoff", data, conversation_id=conversation.id)
    await changes.announce(tx, conversation.id)
    return True


async def has_staff_spoken(tx: Tx, conversation: Conversation) -> bool:
    """Since this handoff began."""
    query = (
        "select exists (select from messages"
        " where conversation_id = $1 and role = 'staff' and created_at >= $2)"
    )
    return bool(await tx.value(query, conversation.id, conversation.handed_off_at))
