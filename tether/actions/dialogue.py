"""Asking for approval in the chat, and taking a plain yes or no for one. No model has a say."""

from collections.abc import Sequence
from uuid import UUID

from models.contracts.turn import Outcome
from models.tables.actions import Action
from tether.actions import decisions, notices, store
from tether.actions.views import ActionView, status_of
from tether.blocks import Block, TextBlock
from tether.language.consent import consent
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict
from tether.tenancy.owners import Owner

Response = tuple[Outcome, list[Block], list[ActionView]]

LONGEST_HEDGE = 2  # In words: "ok", "maybe", "not sure".


def ask(actions: Sequence[ActionView], language: str, *, after_model: bool = False) -> list[Block]:
    if not actions:
        return []
    if all(action.approval == "staff" and action.owner.kind != "staff" for action in actions):
        notice = notices.AWAITS_STAFF
    else:
        notice = notices.CONFIRM_ONE if len(actions) == 1 else notices.CONFIRM_EACH
    # Whatever it was told, a model may have written that the write is done.
    said = [notices.NOT_YET, notice] if after_model else [notice]
    text = " ".join(each.say(language) for each in said)
    return [TextBlock(text=text), *(action.block() for action in actions)]


def responds(prompt: str, *, is_follow_up: bool) -> bool:
    """Whether the message is a yes, a no, or too vague to be either."""
    is_hedge = (
        is_follow_up
        and len(prompt.split()) <= LONGEST_HEDGE
        and not any(character.isdigit() for character in prompt)
    )
    return is_hedge or consent(prompt) is not None


async def respond(
    tx: Tx, owner: Owner, prompt: str, asked: Sequence[UUID], language: str, *, is_reply: bool
) -> Response:
    agrees = consent(prompt)
    shown = [action for each in asked if (action := await store.get(tx, each))]
    pending = [action for action in shown if status_of(action) == "pending"]
    if not pending:
        return _states("direct", shown, language)
    action = pending[0]
    may_decide = action.approval == "owner" or owner.kind == "staff"
    # A yes that was sent before the question was asked is not an answer to it.
    if agrees is None or len(shown) > 1 or not (may_decide and is_reply):
        views = [ActionView.of(action) for action in pending]
        return "direct", ask(views, language), views
    try:
        if agrees:
            action = await decisions.confirm(tx, action, owner.actor)
        else:
            action = await decisions.reject(tx, action, owner.actor, report=False)
    except Conflict:
        return "direct", [TextBlock(text=notices.CHANGED.say(language, summary=action.summary))], []
    return _states("action_decided", [action], language)


def _states(outcome: Outcome, actions: list[Action], language: str) -> Response:
    views = [ActionView.of(action) for action in actions]
    said = [notices.BY_STATUS[view.status].say(language, summary=view.summary) for view in views]
    return outcome, [TextBlock(text=text) for text in said], views
