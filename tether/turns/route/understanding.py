"""What a message asks for and in which language, decided without a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel

from models.tables.base import now
from models.tables.conversations import Message
from tether.actions import dialogue
from tether.actions import store as actions_store
from tether.actions.consent import Decision
from tether.actions.views import ActionView
from tether.conversations import messages
from tether.knowledge import retrieval
from tether.language.detection import detect
from tether.language.reply import reply_language, requested_language
from tether.language.requests import REPLY_LANGUAGE
from tether.memory import note, preferences
from tether.memory.note import Entry
from tether.packs.pack import Pack
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.profiles import Profile
from tether.routing.route import Route
from tether.routing.router import asks_for_a_person
from tether.tenancy.owners import OwnerKind
from tether.turns.scratch import Closed, OpenTurn

MOST_ACTIONS = 30  # More than one answer can show.


class Languages(BaseModel, frozen=True):
    detected: str
    reply: str


class Line(BaseModel, frozen=True):
    number: int
    role: str
    text: str
    turn_id: UUID | None = None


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
    note: list[Entry] = []
    actions: list[ActionView] = []  # The conversation's latest, oldest first.
    shown: list[UUID] = []  # Those that the previous answer asked about, in its order.
    decision: Decision | None = None  # What the message says of those.
    is_reply: bool = False  # The message was sent after that answer, not while it was written.
    thread: Thread | None = None
    has_documents: bool = False
    preview: bool = False
    opened_by: int = 0  # The number of the message that raised the subject.

    @property
    def shown_actions(self) -> list[ActionView]:
        by_id = {action.id: action for action in self.actions}
        return [by_id[each] for each in self.shown if each in by_id]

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
    is_running: bool = False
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
        prompt,
        language=own_language,
        eligible=eligible,
        previous=situation.previous,
        limit=limit,
        strict=profile.pack.is_strict,
        is_running=situation.is_running,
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
    step, conversation = turn.row.step, turn.conversation
    asked = [] if step else await messages.of_turn(tx, conversation.id, turn.id)
    if not (asked or step):
        raise Closed
    number = asked[0].number if asked else turn.row.number
    since = now() - timedelta(days=settings.history_window_days)
    history = await messages.history(tx, conversation.id, number, since) if number > 1 else []
    previous, thread = await _last_question(tx, history)
    situation = Situation(
        owner=turn.owner.kind,
        deep=turn.row.deep,
        language=conversation.language,
        previous=previous,
        is_running=bool(history),
        preferences=await preferences.recall(
            tx, turn.owner, threshold=settings.preference_use_threshold
        ),
    )
    prompt = step or "\n".join(message.text for message in asked)
    understanding = await read(tx, prompt, situation, turn.profile, settings)
    followed = previous if understanding.route.follow_up else None
    known: dict[str, object] = {
        "opened_by": followed.opened_by if followed else number,
        "history": [Line.model_validate(message, from_attributes=True) for message in history],
        "note": [entry for entry in note.read(conversation.note) if entry.at >= since],
        "actions": (actions := await _actions(tx, turn, since) if history else []),
        "thread": thread,
    }
    if step:
        known |= _continuing(step, turn, situation, settings)
    elif len(asked) > 1 and any(asks_for_a_person(message.text) for message in asked):
        # Joined to the rest of its burst, a lone "operator" would no longer read as a request.
        known["route"] = Route(intent="handoff")
    if asked and (answers := [each for each in history if each.role in ("assistant", "staff")]):
        known |= _replying(prompt, answers[-1], actions)
        known["is_reply"] = answers[-1].created_at < asked[0].created_at
    return understanding.model_copy(update=known)


def _continuing(
    step: str, turn: OpenTurn, situation: Situation, settings: Settings
) -> dict[str, object]:
    """The model wrote the step, so its words choose tools, but neither an intent nor a language."""
    tools = turn.profile.router.rank(
        step, language=detect(step), eligible=turn.eligible, limit=settings.max_offered_tools
    )
    language = languages("", situation, turn.profile.pack)
    return {"route": Route(intent="question", tools=tools), "language": language}


def _replying(prompt: str, answer: Message, actions: list[ActionView]) -> dict[str, object]:
    by_id = {str(action.id): action for action in actions}
    blocks = [block for block in answer.blocks if block.get("id") in by_id]
    if not (asked := [UUID(block["id"]) for block in blocks if block["status"] == "pending"]):
        return {}
    shown = [by_id[block["id"]] for block in blocks]
    return {"shown": [each.id for each in shown], "decision": dialogue.read(prompt, shown, asked)}


async def _actions(tx: Tx, turn: OpenTurn, since: datetime) -> list[ActionView]:
    if not turn.row.evaluation:
        latest = await actions_store.of_conversation(tx, turn.conversation.id, MOST_ACTIONS)
        return [ActionView.of(action) for action in latest[::-1] if action.created_at >= since]
    # An evaluation stores none, so its earlier answers are all that tell of them.
    answers = await tx.records(
        "select answer->'actions' from turns where conversation_id = $1 and answer is not null"
        " order by number desc limit $2",
        turn.conversation.id,
        MOST_ACTIONS,
    )
    told = {each["id"]: ActionView(**each) for [listed] in answers[::-1] for each in listed}
    return list(told.values())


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
