"""Messenger and Instagram, which speak the same Send API."""

from collections.abc import Iterator
from typing import Literal
from urllib.parse import unquote, urlsplit

from tether.channels.meta.graph import OURS, Graph, GraphId, Json, MetaAccount, id_at, text_at
from tether.channels.meta.text import shortened, unformatted, units
from tether.channels.platform import Broken, Chat, Event, File, Incoming, Outgoing, Refused

MOST_TEMPLATE_BUTTONS = 3
LONGEST_BUTTON = 20
FILES: dict[str, Literal["photo", "voice", "document"]] = {
    "image": "photo",
    "audio": "voice",
    "file": "document",
}


class PageAccount(MetaAccount):
    page_id: GraphId


class Messenger(Graph[PageAccount]):
    account_type = PageAccount
    longest_text = 2_000
    longest_text_with_buttons = 640
    most_buttons = 13
    typing_seconds = 20

    @staticmethod
    def length(text: str) -> int:
        return units(unformatted(text))

    @property
    def account_id(self) -> str:
        return self.account.page_id

    @property
    def _messages(self) -> str:
        return f"{self.account_id}/messages"

    async def check(self) -> str:
        try:
            page = await self.call(self.account_id, fields="name")
        except (Broken, Refused):
            # A token that may only send messages cannot read the page's name.
            page = await self.call(f"{self.account_id}/messenger_profile", fields="greeting")
        return str(page.get("name", self.account_id))

    def events(self, entry: Json) -> Iterator[Event]:
        if str(entry["id"]) != self.account_id:
            return
        for event in entry.get("messaging", ()):
            if "postback" in event:
                yield _postback(event)
            elif "message" in event and _is_to_be_answered(event["message"]):
                yield _message(event["message"], Chat(id_at(event["sender"])))

    async def fetch(self, file: File, max_bytes: int) -> bytes:
        return await self.download(file.reference, max_bytes, {})

    async def send(self, chat: Chat, message: Outgoing) -> str:
        reply = {"recipient": {"id": chat.sender}, "messaging_type": "RESPONSE"}
        sent = await self.call(self._messages, {**reply, "message": _content(message)})
        return str(sent.get("message_id", message.id))

    async def show_typing(self, chat: Chat) -> None:
        sign = {"recipient": {"id": chat.sender}, "sender_action": "typing_on"}
        await self.call(self._messages, sign)


class Instagram(Messenger):
    """`page_id` is the Instagram account's. The token is its own, or its Facebook page's."""

    longest_text = 1_000

    @staticmethod
    def length(text: str) -> int:
        """Instagram counts bytes, of which a Georgian letter takes three."""
        return len(unformatted(text).encode())

    @property
    def origin(self) -> str:
        is_own = self.account.access_token.get_secret_value().startswith("IG")
        return "https://graph.instagram.com" if is_own else super().origin

    @property
    def _messages(self) -> str:
        return "me/messages"

    async def check(self) -> str:
        # A Facebook page has no `media_count`, so its id, which no webhook would bear, is refused.
        account = await self.call(self.account_id, fields="username,media_count")
        return f"@{account['username']}" if "username" in account else self.account_id


def _is_to_be_answered(message: Json) -> bool:
    """A sticker, such as the thumb, is a reaction. So is a mention in someone's story."""
    is_reaction = not message.get("text") and any(
        attachment["type"] in ("sticker", "like_heart", "story_mention")
        or "sticker_id" in (attachment.get("payload") or {})
        for attachment in message.get("attachments", ())
    )
    return not (is_reaction or message.get("is_echo") or message.get("is_deleted"))


def _postback(event: Json) -> Incoming:
    postback, sender = event["postback"], id_at(event["sender"])
    press_id = text_at(postback, "mid") or f"{sender}:{event['timestamp']}"
    if (payload := text_at(postback, "payload")).startswith(OURS):
        return Incoming(press_id, Chat(sender), pressed=payload.removeprefix(OURS))
    return Incoming(press_id, Chat(sender), text_at(postback, "title"))


def _message(message: Json, chat: Chat) -> Incoming:
    if (payload := text_at(message.get("quick_reply", {}), "payload")).startswith(OURS):
        return Incoming(id_at(message, "mid"), chat, pressed=payload.removeprefix(OURS))
    files = [_file(each) for each in message.get("attachments", ()) if each["type"] in FILES]
    return Incoming(id_at(message, "mid"), chat, text_at(message, "text"), files)


def _file(attachment: Json) -> File:
    url = id_at(attachment["payload"], "url")
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    return File(FILES[attachment["type"]], url, name if "." in name else None)


def _content(message: Outgoing) -> Json:
    """A template's few buttons stay in the chat. Quick replies go with the next message."""
    text = unformatted(message.text)
    offers = [
        {"title": shortened(button.label, LONGEST_BUTTON), "payload": OURS + button.data}
        for button in message.buttons
    ]
    if not offers:
        return {"text": text}
    if len(offers) > MOST_TEMPLATE_BUTTONS:
        return {"text": text, "quick_replies": [{"content_type": "text", **o} for o in offers]}
    buttons = [{"type": "postback", **offer} for offer in offers]
    payload = {"template_type": "button", "text": text, "buttons": buttons}
    return {"attachment": {"type": "template", "payload": payload}}
