"""A press of an action's button decides as the action's route does, for the chat's owner."""

from dataclasses import dataclass
from uuid import UUID

from models.tables.channels import StoredButton
from tether.actions import decisions, store
from tether.actions import notices as about_actions
from tether.actions.approvals import Approvals
from tether.actions.views import ActionView
from tether.blocks import Block, TextBlock
from tether.channels import notices
from tether.channels.chats import OpenChat
from tether.plumbing.errors import Conflict, Refusal, Unavailable


@dataclass(frozen=True)
class Decided:
    confirmed: UUID | None = None
    reply: tuple[Block, ...] = ()  # What the decision has not already told the conversation.


async def decide(
    approvals: Approvals, chat: OpenChat, button: StoredButton, timeout: float
) -> Decided:
    """Safe to repeat."""
    assert button.action_id
    language, caller = chat.conversation.reply_language, chat.caller
    try:
        if button.kind == "confirm":
            action = await approvals.confirm(caller, button.action_id, button.text, timeout)
            return Decided(action.id if action.status == "executing" else None)
        async with approvals.db.tenant(chat.tenant.id) as tx:
            action = await store.find(tx, caller, button.action_id)
            await decisions.reject(tx, action, caller.actor)
        return Decided()
    except Conflict as conflict:
        return Decided(reply=_explained(conflict, language))
    except Unavailable:
        text = about_actions.NOT_CHECKED.say(language)
    except Refusal as refusal:
        is_with_staff = refusal.code == "staff_approval_required"
        text = (about_actions.AWAITS_STAFF if is_with_staff else notices.OLD_BUTTON).say(language)
    return Decided(reply=(TextBlock(text=text),))


def _explained(conflict: Conflict, language: str) -> tuple[Block, ...]:
    action = conflict.details["action"]
    assert isinstance(action, ActionView)
    match conflict.code:
        case "facts_changed":
            return TextBlock(text=about_actions.CONFIRM_ONE.say(language)), action.block()
        case "tool_changed":
            return (TextBlock(text=about_actions.CHANGED.say(language, summary=action.summary)),)
        case "action_conflict":
            return (TextBlock(text=about_actions.state(action, language)),)
    return ()
