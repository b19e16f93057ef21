"""What a message asks for and in which language, decided without a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from pydantic import BaseModel

from models.tables.base import now
from models.tables.conversations import Message
from tether.conversations import messages
from tether.knowledge import retrieval
from tether.language.detection import detect
from tether.language.reply import reply_language, requested_language
from tether.language.requests import REPLY_LANGUAGE
from tether.memory import preferences
from tether.packs.pack import Pack
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.profiles import Profile
from tether.routing.route import Route
from tether.routing.router import asks_for_a_person
from tether.tenancy.owners import OwnerKind
from tether.turns.scratch import Closed, OpenTurn


class Languages(BaseModel, frozen=True):
    detected: str
    reply: str


class Line(BaseModel, frozen=True):
    number: int
    role: str
    text: str


class Thread(BaseModel, frozen=True):
    """A conversation as the provider has kept it."""

    response_id: str
    messages: int
    tokens: int


class Understanding(BaseModel, frozen=True):
    prompt: str
    route: Route
    language: Languages
    history: list[Line] = []
    preferences: dict[str, str] = {}
    shown: list[UUID] = []  # The actions that the previous answer asked about.
    is_reply: bool = False  # The message was sent after that answer, not while it was written.
    thread: Thread | None = None
    has_documents: bool = False
    preview: bool = False
    opened_by: int = 0  # The number of the message that raised the subject.

    def asked(self) -> list[str]:
        """What the owner has said on this subject, newest first."""
        earlier = [line for line in self.history if line.number >= self.opened_by]
        return [self.prompt, *(line.text for line in earlier[::-1] if line.role == "user")]


class Question(Route):
    """A turn's route as it is stored, for a follow-up to go on from."""

    opened_by: int = 0


@dataclass(frozen=True)
class Situation:
    """What bears on a message besides its words."""

    owner: OwnerKind
    deep: bool = False
    language: str | None = None
    previous: Route | None = None
    preferences: Mapping[str, str] = field(default_factory=dict)


def languages(prompt: str, situation: Situation, pack: Pack) -> Languages:
    """A message with no language of its own, such as "1042", keeps the conversation's."""
    detected = detect(prompt) or situation.language or "en"
    reply = reply_language(
        requested=requested_language(prompt) or situation.preferences.get(REPLY_LANGUAGE),
        detected=detected,
        pack_reply=pack.reply_language,
        latin_georgian=pack.latin_georgian_reply,
    )
    return Languages(detected=detected, reply=reply)


async def read(
    tx: Tx, prompt: str, situation: Situation, profile: Profile, settings: Settings
) -> Understanding:
    """All that POST /v1/route does."""
    own_language = detect(prompt)
    eligible = profile.eligible(situation.owner, deep=situation.deep)
    limit = settings.max_offered_tools
    route = profile.router.route(
        prompt, language=own_language, eligible=eligible, previous=situation.previous, limit=limit
    )
    stock = await retrieval.stock(tx, situation.owner)
    if (
        route.intent == "out_of_scope"
        and stock.has_documents
        and await retrieval.concerns(tx, prompt, situation.owner)
    ):
        tools = profile.router.rank(prompt, language=own_language, eligible=eligible, limit=limit)
        route = Route(intent="question", tools=tools)
    return Understanding(
        prompt=prompt,
        route=route,
        language=languages(prompt, situation, profile.pack),
        preferences=dict(situation.preferences),
        has_documents=stock.has_documents,
        preview=stock.has_pages and not profile.tools,
    )


async def understand(tx: Tx, turn: OpenTurn, settings: Settings) -> Understanding:
    """Reads a turn's message in the light of its conversation."""
    if not (asked := await messages.of_turn(tx, turn.conversation.id, turn.id)):
        raise Closed
    since = now() - timedelta(days=settings.history_window_days)
    history = await messages.history(tx, asked[0], since) if asked[0].number > 1 else []
    previous, thread = await _last_question(tx, history)
    situation = Situation(
        owner=turn.owner.kind,
        deep=turn.row.deep,
        language=turn.conversation.language,
        previous=previous,
        preferences=await preferences.recall(
            tx, turn.owner, threshold=settings.preference_use_threshold
        ),
    )
    prompt = "\n".join(message.text for message in asked)
    understanding = await read(tx, prompt, situation, turn.profile, settings)
    if len(asked) > 1 and any(asks_for_a_person(message.text) for message in asked):
        # Joined to the rest of its burst, a lone "operator" would no longer read as a request.
        understanding = understanding.model_copy(update={"route": Route(intent="handoff")})
    answers = [message for message in history if message.role in ("assistant", "staff")]
    followed = previous if understanding.route.follow_up else None
    return understanding.model_copy(
        update={
            "opened_by": followed.opened_by if followed else asked[0].number,
            "history": [Line.model_validate(message, from_attributes=True) for message in history],
            "shown": _pending_in(answers[-1]) if answers else [],
            "is_reply": bool(answers) and answers[-1].created_at < asked[0].created_at,
            "thread": thread,
        }
    )


async def _last_question(tx: Tx, history: list[Message]) -> tuple[Question | None, Thread | None]:
    """Its route, and its thread if that holds this history and nothing more."""
    if not history:
        return None, None
    for turn_id, route, kept in await tx.records(
        "select id, route, thread from turns where id = any($1)"
        " and route->>'intent' in ('question', 'navigation') order by number desc limit 1",
        [message.turn_id for message in history],
    ):
        thread = Thread(**kept) if kept and turn_id == history[-1].turn_id else None
        return Question(**route), thread if thread and thread.messages == len(history) else None
    return None, None


def _pending_in(answer: Message) -> list[UUID]:
    return [UUID(block["id"]) for block in answer.blocks if block.get("status") == "pending"]
