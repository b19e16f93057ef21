"""How a message's attachments change the way that it is understood."""

from models.contracts.turn import Unread
from models.tables.conversations import Message
from tether.attachments import words
from tether.attachments.showing import Shown
from tether.attachments.views import attached_to
from tether.llm import own
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.routing.route import Route
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn


async def unread(tx: Tx, turn: OpenTurn, asked: list[Message], settings: Settings) -> list[Unread]:
    """Staff are shown a voice note's words too, but they open a document themselves."""
    is_wanted = {
        "voice": settings.transcription_model is not None,
        "document": own.has_model(turn.tenant, settings) and not turn.is_handed_off,
    }
    wanted = [each for each in attached_to(*asked) if is_wanted.get(each.kind)]
    found = await words.found_in(tx, [each.id for each in wanted])
    return [Unread(id=each.id, kind=each.kind) for each in wanted if each.id not in found]


def taking_in(
    understanding: Understanding,
    asked: list[Message],
    shown: Shown,
    turn: OpenTurn,
    settings: Settings,
) -> Understanding:
    attachments = attached_to(*asked)
    known: dict[str, object] = {"attachments": attachments, "shown_files": shown}
    has_more = any(shown.has(each) for each in attachments if each.kind != "voice")
    is_greeting = understanding.route.intent == "greeting"
    if attachments and (not understanding.prompt or (is_greeting and has_more)):
        tools = turn.profile.router.rank(
            "", language=None, eligible=turn.eligible, limit=settings.max_offered_tools
        )
        known["route"] = Route(intent="question", tools=tools)
    # Speech can be misheard, so beside a voice note not even a typed yes is sure to be all.
    decision = understanding.decision
    if decision and decision.approved and any(each.kind == "voice" for each in attachments):
        known["decision"] = decision.model_copy(update={"approved": []})
        known["is_approval_spoken"] = True
    return understanding.model_copy(update=known)
