"""Reads a turn's message in the light of its conversation."""

from datetime import datetime, timedelta
from uuid import UUID

from models.tables.base import now
from models.tables.conversations import Message
from tether.actions import dialogue
from tether.actions import store as actions_store
from tether.actions.views import ActionView
from tether.attachments import showing
from tether.attachments.views import attached_to
from tether.attachments.words import said_in
from tether.blocks import Choice
from tether.conversations import messages
from tether.language.detection import detect
from tether.llm import own
from tether.memory import note, preferences
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.routing.route import Route
from tether.routing.router import asks_for_a_person
from tether.turns.route import attached, choosing
from tether.turns.route.understanding import Line, Situation, Thread, Understanding, languages, read
from tether.turns.scratch import Closed, OpenTurn

MOST_ACTIONS = 30  # More than one answer can show.


class Question(Route):
    """A turn's route as it is stored, for a follow-up to go on from."""

    opened_by: int = 0


async def asked_in(tx: Tx, turn: OpenTurn) -> list[Message]:
    """A continuation has no message."""
    if turn.row.step:
        return []
    if asked := await messages.of_turn(tx, turn.conversation.id, turn.id):
        return asked
    raise Closed


async def understand(
    tx: Tx, turn: OpenTurn, asked: list[Message], settings: Settings
) -> Understanding:
    step, conversation = turn.row.step, turn.conversation
    number = asked[0].number if asked else turn.row.number
    since = now() - timedelta(days=settings.history_window_days)
    history = await messages.history(tx, conversation.id, number, since) if number > 1 else []
    previous, thread = await _last_question(tx, history)
    in_view = attached_to(*history, *asked)
    shown = await showing.choose(tx, in_view, own.settings_of(turn.tenant, settings))
    situation = Situation(
        owner=turn.owner.kind,
        deep=turn.row.deep,
        language=conversation.language,
        previous=previous,
        is_running=bool(history or shown.photos or shown.documents),
        preferences=await preferences.recall(
            tx, turn.owner, threshold=settings.preference_use_threshold
        ),
    )
    longest = settings.max_prompt_characters + len(asked)  # Only transcripts can pass it.
    prompt = step or "\n".join(filter(None, map(said_in, asked)))[:longest]
    choice = None if step else choosing.taken(prompt, history)
    understanding = await read(
        tx, choice.message if choice else prompt, situation, turn.profile, settings
    )
    followed = previous if understanding.route.follow_up and not choice else None
    known: dict[str, object] = {
        "opened_by": followed.opened_by if followed else number,
        "history": [Line.of(message) for message in history],
        "note": [entry for entry in note.read(conversation.note) if entry.at >= since],
        "actions": (actions := await _actions(tx, turn, since) if history else []),
        "thread": thread,
    }
    if step:
        known |= _continuing(step, turn, situation, settings)
    elif choice:
        known |= _choosing(choice, history, turn, situation, settings)
        known["opened_by"] = number if prompt == choice.message else number + 1  # "2" is no value.
    elif understanding.route.intent == "greeting" and not understanding.route.thanks:
        known["menu"] = await choosing.menu(tx, turn, understanding)
    elif len(asked) > 1 and any(asks_for_a_person(said_in(message)) for message in asked):
        # Joined to the rest of its burst, a lone "operator" would no longer read as a request.
        known["route"] = Route(intent="handoff")
    if asked and (answers := [each for each in history if each.role in ("assistant", "staff")]):
        known |= _replying(prompt, answers[-1], actions)
        known["is_reply"] = turn.row.may_approve and answers[-1].created_at < asked[0].created_at
    return attached.taking_in(understanding.model_copy(update=known), asked, shown, turn, settings)


def _continuing(
    step: str, turn: OpenTurn, situation: Situation, settings: Settings
) -> dict[str, object]:
    """The model wrote the step, so its words choose tools, but neither an intent nor a language."""
    tools = turn.profile.router.rank(
        step, language=detect(step), eligible=turn.eligible, limit=settings.max_offered_tools
    )
    language = languages("", situation, turn.profile.pack)
    return {"route": Route(intent="question", tools=tools), "language": language}


def _choosing(
    choice: Choice, history: list[Message], turn: OpenTurn, situation: Situation, settings: Settings
) -> dict[str, object]:
    """Tether wrote the choice, perhaps from a page in another language than the owner's."""
    tools = turn.profile.router.rank(
        choice.message,
        language=situation.language,
        eligible=turn.eligible,
        limit=settings.max_offered_tools,
    )
    return {
        "route": choosing.route_of(choice, turn, tools),
        "language": languages("", situation, turn.profile.pack),
        "led_by": next((said_in(each) for each in history[::-1] if each.role == "user"), ""),
    }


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
