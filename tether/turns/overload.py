"""Too many open turns get a quick `busy`, and one tenant's flood leaves room for the others."""

from typing import Any

from models.tables.turns import Turn
from tether.blocks import TextBlock
from tether.packs.pack import Pack
from tether.plumbing.db import Tx
from tether.plumbing.errors import TooFast
from tether.plumbing.settings import Settings
from tether.tenancy.callers import Caller
from tether.tenancy.plans import Limits
from tether.turns import notices
from tether.turns.answer import Answer, Explanation, MemoryExplained, Meta
from tether.turns.route.understanding import Languages, Situation, languages

MOST_OPEN_IN_A_CONVERSATION = 50
# A tenant with fewer open turns than this is served even when others have filled the instance.
FAIR_SHARE = 10


class Overloaded(Exception):
    """More turns are open than the settings allow."""


async def require_room(tx: Tx, turn: Turn, limits: Limits, settings: Settings) -> None:
    [(of_tenant, of_conversation)] = await tx.records(
        "select count(*), count(*) filter (where conversation_id = $1) from turns"
        " where tenant_id = current_tenant() and finished_at is null",
        turn.conversation_id,
    )
    if of_conversation >= MOST_OPEN_IN_A_CONVERSATION:
        raise TooFast(
            "rate_limited", f"{of_conversation} messages here await an answer. Wait for it.", 5
        )
    percent = limits.visitor_share_percent if turn.in_share else 100
    if of_tenant >= settings.max_open_turns_per_tenant * percent / 100 or (
        of_tenant >= min(FAIR_SHARE, settings.max_open_turns)
        and await tx.value("select open_turns()") >= settings.max_open_turns
    ):
        raise Overloaded


def busy(
    prompt: str, session_id: str | None, caller: Caller, pack: Pack, usual: str
) -> dict[str, Any]:
    """The answer to a message that there was no room for. Nothing is stored of it."""
    owner = caller.owner.kind if caller.owner else "visitor"
    language = languages(prompt, Situation(owner, language=usual), pack)
    text = notices.BUSY.say(language.reply)
    meta = Meta(
        outcome="busy",
        language=Languages(detected=language.detected, reply=notices.spoken(language.reply)),
        explain=Explanation(memory=MemoryExplained(owner=owner)),
    )
    blocks = [TextBlock(text=text)]
    answer = Answer(turn_id=None, session_id=session_id, text=text, blocks=blocks, meta=meta)
    return answer.model_dump(mode="json")
