"""What one arrival does to its chat, in one transaction: a turn, a command, a code or a notice."""

import re
from dataclasses import dataclass, field
from uuid import UUID

from models.tables.channels import Arrival, StoredButton
from tether.channels import buttons, chats, departures, links, notices
from tether.channels.chats import OpenChat
from tether.channels.files import Fetched
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Incoming
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.tenancy.owners import Owner
from tether.turns import intake
from tether.turns.intake import ChatRequest

# On a line of its own, since a mail has a subject above it and a signature below.
_COMMAND = re.compile(r"(?im)^[ \t]*/(start|link|unlink)(?: [\w-]+)?[ \t\r]*$")


def command_in(text: str) -> str | None:
    found = _COMMAND.search(text)
    return found[1].lower() if found else None


@dataclass
class Hearing:
    tx: Tx
    settings: Settings
    chat: OpenChat  # Held.
    arrival: Arrival
    turns: list[UUID] = field(default_factory=list)

    async def recognise(self, customer: Owner | None) -> None:
        """Takes the host's word on whose phone number the sender has."""
        query = "update chats set phone_asked_at = now(), declines_phone = false where id = $1"
        await self.tx.execute(query, self.chat.id)
        if customer and customer != self.chat.owner:
            await self._link(customer, "phone")
        elif not customer and self.chat.row.linked_by == "phone":
            self.chat = await links.unlink(self.tx, self.chat, "tether")

    async def choose(self, button: StoredButton) -> None:
        if await buttons.press(self.tx, button):
            await self._ask(button.text)

    async def hear(self, incoming: Incoming, *, was_linked: bool) -> None:
        """`was_linked` says that the sender's phone number has just linked them."""
        tx, chat, text = self.tx, self.chat, incoming.text.strip()
        fetched = Fetched.model_validate(self.arrival.fetched or {})
        match command_in(text) or ("link" if shares_phone(chat, incoming) else None):
            case "start":
                await self._ask(notices.HELLO.say(chat.conversation.reply_language))
            case "unlink":
                await links.decline(tx, chat)
            case "link" if chat.owner.kind == "customer":
                if not was_linked:
                    await chats.say(tx, chat, notices.LINKED)
            case "link":
                is_on_offer = text and chat.can_sign_in
                await chats.say(
                    tx, chat, notices.HOW_TO_LINK if is_on_offer else notices.NO_ACCOUNT
                )
            case _ if code := await links.code_in(tx, chat, text):
                if customer := await links.redeem(tx, chat, code):
                    await self._link(customer, "code")
            case _ if len(text) > self.settings.max_prompt_characters:
                await chats.say(tx, chat, notices.TOO_LONG)
            case _ if text or fetched.ids:
                await self._ask(text, fetched.ids, is_typed=True)
            case _ if not fetched.has_lost:
                await chats.say(tx, chat, notices.UNREADABLE)
        if fetched.has_lost:
            await chats.say(tx, self.chat, notices.FILE_LOST)

    async def _link(self, customer: Owner, by: str) -> None:
        self.chat, question = await links.link(self.tx, self.chat, customer, by)
        if question:
            await self._ask(question)

    async def _ask(
        self, prompt: str, attachments: list[UUID] | None = None, *, is_typed: bool = False
    ) -> None:
        tx, chat = self.tx, self.chat
        request = ChatRequest(
            prompt=prompt, session_id=chat.conversation.session_id, attachments=attachments or []
        )
        turn, _ = await intake.accept(
            tx, chat.caller, request, self.settings, delivery="async", idempotency_key=None
        )
        # A yes counts only from a proved sender, and only if the question had reached them.
        may_approve = (
            is_typed
            and PLATFORMS[chat.channel.kind].proves_sender
            and await departures.was_answer_out(tx, chat.conversation.id, self.arrival.created_at)
        )
        await tx.execute("update turns set may_approve = $2 where id = $1", turn.id, may_approve)
        query = "update conversations set can_sign_in = $2 where id = $1"
        await tx.execute(query, chat.conversation.id, chat.can_sign_in)
        self.turns.append(turn.id)


def shares_phone(chat: OpenChat, incoming: Incoming) -> bool:
    """The message is nothing but the sender's own number."""
    is_bare = not (incoming.text or incoming.files or incoming.pressed)
    return is_bare and bool(incoming.phone) and PLATFORMS[chat.channel.kind].can_ask_phone
