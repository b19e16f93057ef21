"""The page that a mailed link opens. Only its button decides, as a scanner may open the link."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from models.contracts.channel import ChatRef
from models.tables.channels import StoredButton
from tether.actions import notices as about_actions
from tether.actions import store as actions
from tether.actions.views import ActionView
from tether.blocks import Detail
from tether.channels import arrivals, buttons, chats, notices
from tether.channels.chats import Gone, OpenChat
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Incoming
from tether.language.notice import Notice
from tether.plumbing.db import Database

ONE_PRESS_SECONDS = 10  # Presses within about this long count once.

WORKING = Notice(
    en="One moment. The outcome will be mailed to you too.",
    ka="ერთი წუთით. შედეგს ელფოსტითაც მიიღებთ.",
    ru="Одну минуту. Результат придёт и на почту.",
)
SUPERSEDED = Notice(
    en="The details have changed, so nothing was done yet. Please use the link in our newest mail.",
    ka="დეტალები შეიცვალა, ამიტომ ჯერ არაფერი შესრულებულა. გამოიყენეთ ბმული ჩვენი ბოლო წერილიდან.",
    ru="Данные изменились, поэтому пока ничего не выполнено. Откройте ссылку из последнего письма.",
)


@dataclass(frozen=True)
class Page:
    business: str
    language: str
    heading: str
    text: str = ""
    details: Sequence[Detail] = ()
    button: str | None = None
    is_declining: bool = False
    is_changing: bool = False


@dataclass(frozen=True)
class _Offer:
    chat: OpenChat
    button: StoredButton
    action: ActionView
    is_pressed: bool  # And not yet dealt with.

    @property
    def is_open(self) -> bool:
        action = self.action
        is_as_mailed = action.approval == "owner" and action.summary == self.button.text
        return action.status == "pending" and is_as_mailed and not self.is_pressed


async def page(db: Database, data: str) -> Page | None:
    if (offer := await _find(db, data)) is None:
        return None
    action, language = offer.action, offer.chat.conversation.reply_language
    business = offer.chat.tenant.name
    if offer.is_open:
        return Page(
            business,
            language,
            heading=action.title if action.title and action.details else action.summary,
            text=about_actions.NOT_YET.say(language),
            details=(action.title and action.details) or (),
            button=offer.button.label,
            is_declining=offer.button.kind == "reject",
        )
    if offer.is_pressed or action.status == "executing":
        return Page(business, language, offer.button.text, WORKING.say(language), is_changing=True)
    if action.status == "pending":
        notice = about_actions.AWAITS_STAFF if action.approval == "staff" else SUPERSEDED
        return Page(business, language, offer.button.text, notice.say(language))
    heading, _, reason = about_actions.state(action, language).partition("\n")
    return Page(business, language, heading, reason)


def no_page(language: str) -> Page:
    return Page("Tether", language, notices.OLD_BUTTON.say(language))


async def press(db: Database, data: str) -> list[ChatRef]:
    """It arrives in the chat as a messenger's press does. The caller wakes that chat."""
    if (offer := await _find(db, data)) is None or not offer.is_open:
        return []
    press_id = f"{offer.button.id}:{time.time() // ONE_PRESS_SECONDS}"
    incoming = Incoming(press_id, offer.chat.address, pressed=data)
    return await arrivals.store(db, offer.chat.channel, [incoming])


async def _find(db: Database, data: str) -> _Offer | None:
    async with db.system() as tx:
        button = await buttons.find(tx, data)
    if button is None or button.action_id is None:
        return None
    async with db.tenant(button.tenant_id) as tx:
        try:
            chat = await chats.load(tx, button.chat_id)
        except Gone:
            return None
        # Read before the action, which is decided before its press is settled.
        waiting = map(arrivals.incoming_of, await arrivals.waiting(tx, chat.id))
        action = await actions.get(tx, button.action_id)
    # A messenger's button is pressed only there, where the platform proves who presses it.
    if action is None or PLATFORMS[chat.channel.kind].proves_sender:
        return None
    view = ActionView.of(action)
    if view.owner != chat.owner:
        return None
    return _Offer(chat, button, view, any(each.pressed for each in waiting))
