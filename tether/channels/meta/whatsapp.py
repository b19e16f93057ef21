"""WhatsApp, through Meta's Cloud API."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal
from urllib.parse import quote

from tether.channels.meta.errors import failure
from tether.channels.meta.graph import OURS, Graph, GraphId, Json, MetaAccount, id_at, text_at
from tether.channels.meta.text import shortened, unformatted, units
from tether.channels.platform import Bounce, Button, Chat, Event, File, Incoming, Outgoing

MOST_REPLY_BUTTONS = 3
LONGEST_BUTTON, LONGEST_ROW, LONGEST_DESCRIPTION = 20, 24, 72
NOT_MESSAGES = {"reaction", "edit", "revoke", "system", "request_welcome"}
FILES: dict[str, Literal["photo", "voice", "document"]] = {
    "image": "photo",
    "audio": "voice",
    "document": "document",
}


class WhatsAppAccount(MetaAccount):
    phone_number_id: GraphId


class WhatsApp(Graph[WhatsAppAccount]):
    account_type = WhatsAppAccount
    longest_text = 4_096
    longest_text_with_buttons = 1_024
    most_buttons = 10
    typing_seconds = 25

    @staticmethod
    def length(text: str) -> int:
        return units(unformatted(text))

    @property
    def account_id(self) -> str:
        return self.account.phone_number_id

    async def check(self) -> str:
        number = await self.call(self.account_id, fields="display_phone_number")
        return str(number.get("display_phone_number", self.account_id))

    def events(self, entry: Json) -> Iterator[Event]:
        for change in entry.get("changes", ()):
            value = change["value"]
            if change["field"] != "messages":
                continue
            if value["metadata"]["phone_number_id"] != self.account_id:
                continue
            for message in value.get("messages", ()):
                if _is_to_be_answered(message):
                    yield _with_content(_addressed(message, value.get("contacts", ())), message)
            for status in value.get("statuses", ()):
                if status["status"] == "failed":
                    cause = failure((status.get("errors") or [{}])[0], 200, {})
                    yield Bounce(id_at(status), cause.code, cause.message)

    async def fetch(self, file: File, max_bytes: int) -> bytes:
        media = await self.call(quote(file.reference, safe=""))
        return await self.download(str(media.get("url")), max_bytes, self.authorization)

    async def send(self, chat: Chat, message: Outgoing) -> str:
        phone = chat.envelope.get("phone")
        recipient = {"to": phone} if phone else {"recipient": chat.sender}
        text = unformatted(message.text)
        content: Json = {"type": "text", "text": {"body": text, "preview_url": False}}
        if message.buttons:
            interactive = {"body": {"text": text}, **_offer(message.buttons)}
            content = {"type": "interactive", "interactive": interactive}
        sent = await self._post({"recipient_type": "individual", **recipient, **content})
        return str((sent.get("messages") or [{}])[0].get("id", message.id))

    async def show_typing(self, chat: Chat) -> None:
        read = {"status": "read", "message_id": chat.envelope["message_id"]}
        await self._post({**read, "typing_indicator": {"type": "text"}})

    async def _post(self, body: Json) -> Json:
        path = f"{self.account_id}/messages"
        return await self.call(path, {"messaging_product": "whatsapp", **body})


def _is_to_be_answered(message: Json) -> bool:
    # To a number that cannot take edits or reactions, they come as `unsupported`.
    kinds = {message["type"], message.get("unsupported", {}).get("type")}
    return not (kinds & NOT_MESSAGES or message.get("group_id"))


def _addressed(message: Json, contacts: Sequence[Json]) -> Incoming:
    """The business-scoped id names the sender: the number goes once they take a username."""
    user_id, phone = text_at(message, "from_user_id"), text_at(message, "from")
    theirs = (c for c in contacts if c.get("user_id") == user_id or c.get("wa_id", 0) == phone)
    contact: Json = next(theirs, contacts[0] if len(contacts) == 1 else {})
    sender = user_id or text_at(contact, "user_id") or id_at(message, "from")
    profile = contact.get("profile", {})
    envelope = {"message_id": id_at(message)} | ({"phone": phone} if phone.isdecimal() else {})
    return Incoming(
        id_at(message),
        Chat(sender, envelope=envelope),
        name=text_at(profile, "name") or text_at(profile, "username") or None,
        phone=f"+{phone}" if phone.isdecimal() else None,
    )


def _with_content(incoming: Incoming, message: Json) -> Incoming:
    kind = message["type"]
    content = message.get(kind, {})
    match kind:
        case "text":
            return replace(incoming, text=text_at(content, "body"))
        case "button":  # Of a template that the business sent by other means.
            return replace(incoming, text=text_at(content, "text"))
        case "interactive":
            reply = content.get("button_reply") or content.get("list_reply") or {}
            if (payload := text_at(reply, "id")).startswith(OURS):
                return replace(incoming, pressed=payload.removeprefix(OURS))
            return replace(incoming, text=text_at(reply, "title"))
        case "location":
            point = f"📍 {content['latitude']}, {content['longitude']}"
            lines = (text_at(content, "name"), text_at(content, "address"), point)
            return replace(incoming, text="\n".join(filter(None, lines)))
        case _ if kind in FILES:
            name, media_type = text_at(content, "filename"), text_at(content, "mime_type")
            file = File(FILES[kind], id_at(content), name or None, media_type or None)
            return replace(incoming, text=text_at(content, "caption"), files=[file])
    return incoming


def _offer(buttons: Sequence[Button]) -> Json:
    """Reply buttons while they are few, whole and distinct, and otherwise a list to open."""
    titles = {button.label for button in buttons if units(button.label) <= LONGEST_BUTTON}
    if len(titles) == len(buttons) <= MOST_REPLY_BUTTONS:
        replies = [
            {"type": "reply", "reply": {"id": OURS + b.data, "title": b.label}} for b in buttons
        ]
        return {"type": "button", "action": {"buttons": replies}}
    sections = [{"rows": [_row(button) for button in buttons]}]
    return {"type": "list", "action": {"button": f"☰ 1–{len(buttons)}", "sections": sections}}


def _row(button: Button) -> Json:
    row = {"id": OURS + button.data, "title": shortened(button.label, LONGEST_ROW)}
    if units(button.label) > LONGEST_ROW:
        row["description"] = shortened(button.label, LONGEST_DESCRIPTION)
    return row
