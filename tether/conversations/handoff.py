"""Passing a conversation between the assistant and the staff.

Out of hours a handoff waits, and the assistant goes on answering until someone takes over.
"""

from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from models.tables.base import now
from models.tables.conversations import Conversation
from tether.conversations import hours, store
from tether.conversations.views import about
from tether.events import log as events
from tether.language.notice import Notice
from tether.packs.pack import Pack
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.tenancy import audit

# `conversations_with_staff_idx` holds these rows alone.
WITH_STAFF = "(handed_off_at is not null or staff_back_at is not null)"

HANDED_OFF = Notice(
    en="I am passing this conversation to our team. A person will reply here.",
    ka="საუბარს ჩვენს გუნდს გადავცემ. თანამშრომელი აქვე გიპასუხებთ.",
    ru="Передаю разговор нашей команде. Сотрудник ответит вам здесь.",
)
OUT_OF_HOURS = Notice(
    en="Our team is away, and will be back {day} at {time} ({zone}). A person will then reply"
    " here. Until then I can go on helping.",
    ka="ჩვენი გუნდი ახლა არ მუშაობს და დაბრუნდება {day}, {time} საათზე ({zone}). თანამშრომელი"
    " აქვე გიპასუხებთ. მანამდე მე დაგეხმარებით.",
    ru="Наша команда сейчас не работает и вернётся {day} в {time} ({zone}). Сотрудник ответит вам"
    " здесь. А пока могу помочь я.",
)
TODAY = Notice(en="today", ka="დღეს", ru="сегодня")
TOMORROW = Notice(en="tomorrow", ka="ხვალ", ru="завтра")
LATER = Notice(en="on {day.day} {day:%B}", ka="{day:%d.%m}", ru="{day:%d.%m}")


def message(pack: Pack, language: str) -> str:
    return pack.handoff_message or HANDED_OFF.say(language)


async def receipt(tx: Tx, conversation: Conversation, pack: Pack, language: str) -> str:
    """What a guest who waits for a person is told. Out of hours, it says when to expect one."""
    opening_hours = await hours.get(tx)
    back_at = opening_hours and opening_hours.back_at(now())
    if opening_hours and back_at and not conversation.taken_over:
        return _out_of_hours(back_at, opening_hours.zone, language)
    return message(pack, language)


def _out_of_hours(back_at: datetime, zone: ZoneInfo, language: str) -> str:
    local = back_at.astimezone(zone)
    days = (local.date() - now().astimezone(zone).date()).days
    day = {0: TODAY, 1: TOMORROW}.get(days, LATER).say(language, day=local)
    offset = f"{local:%z}"
    named = f"UTC{offset[0]}{int(offset[1:3])}:{offset[3:]}".removesuffix(":00").removesuffix("+0")
    return OUT_OF_HOURS.say(language, day=day, time=f"{local:%H:%M}", zone=named)


async def begin(tx: Tx, conversation: Conversation, actor: str, reason: str | None = None) -> bool:
    """The guest or the model asks for a person. False if one was asked for already."""
    is_new = await tx.value(
        f"""
        update conversations set staff_back_at = $3, handoff_reason = $2, waiting_since = now(),
            handed_off_at = case when $3::timestamptz is null then now() end,
            first_due_at = coalesce(first_due_at, $3, now()), resolved_at = null,
            updated_at = clock_timestamp()
        where id = $1 and not {WITH_STAFF} returning true
        """,
        conversation.id,
        reason,
        await hours.staff_back_at(tx),
    )
    if is_new:
        await _record(tx, conversation, actor, "handed_off", reason)
    return bool(is_new)


async def wait_for_opening(tx: Tx, conversation: Conversation) -> None:
    """If staff went home and left the handoff untaken, the assistant helps in the meantime."""
    is_untaken = conversation.handed_off_at and not conversation.taken_over
    if is_untaken and (back_at := await hours.staff_back_at(tx)):
        await tx.execute(
            "update conversations set handed_off_at = null, staff_back_at = $2"
            " where id = $1 and waiting_since is not null",
            conversation.id,
            back_at,
        )


async def take_over(tx: Tx, conversation_id: UUID, actor: str, staff_id: str | None) -> bool:
    """Silences the assistant, at any hour. False if a person was asked for already."""
    before = await store.hold(tx, conversation_id)
    await tx.execute(
        """
        update conversations set handed_off_at = coalesce(handed_off_at, waiting_since, now()),
            taken_over = true, staff_back_at = null, resolved_at = null,
            assignee = coalesce(assignee, $2), first_due_at = least(first_due_at, now()),
            updated_at = clock_timestamp()
        where id = $1
        """,
        conversation_id,
        staff_id,
    )
    if is_with_staff(before):
        await changes.announce(tx, conversation_id)
        return False
    await _record(tx, before, actor, "handed_off")
    return True


async def release(tx: Tx, conversation: Conversation, actor: str) -> bool:
    """Its next handoff is anyone's to take."""
    was_with_staff = await tx.value(
        "update conversations set handed_off_at = null, staff_back_at = null, assignee = null,"
        " handoff_reason = null, waiting_since = null, taken_over = false,"
        f" updated_at = clock_timestamp() where id = $1 and {WITH_STAFF} returning true",
        conversation.id,
    )
    if was_with_staff:
        await _record(tx, conversation, actor, "released")
    return bool(was_with_staff)


def is_with_staff(conversation: Conversation) -> bool:
    return bool(conversation.handed_off_at or conversation.staff_back_at)


async def _record(
    tx: Tx, conversation: Conversation, actor: str, status: str, reason: str | None = None
) -> None:
    event = "conversation.released" if status == "released" else "conversation.handoff"
    await audit.record(tx, actor, event, conversation.id)
    data = about(conversation) | {"status": status} | ({"reason": reason} if reason else {})
    await events.record(tx, "conversation.handoff", data, conversation_id=conversation.id)
    await changes.announce(tx, conversation.id)


async def has_staff_spoken(tx: Tx, conversation: Conversation) -> bool:
    """Since this handoff began."""
    query = (
        "select exists (select from messages"
        " where conversation_id = $1 and role = 'staff' and created_at >= $2)"
    )
    return bool(await tx.value(query, conversation.id, conversation.handed_off_at))
