"""The parts of a Telegram update that Tether reads."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from tether.channels.platform import Chat, Event, File, Incoming

PRESS = "press:"
# What a person can send and Tether cannot read. Any other such message is Telegram's own notice.
UNREADABLE = {"sticker", "animation", "video", "video_note", "poll", "dice", "story", "checklist"}


class User(BaseModel):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    language_code: str | None = None

    def incoming(self, incoming_id: str) -> Incoming:
        name = f"{self.first_name} {self.last_name}".strip()
        return Incoming(incoming_id, Chat(str(self.id)), name=name, language=self.language_code)


class Place(BaseModel):
    id: int
    type: str


class Upload(BaseModel):
    file_id: str
    file_name: str | None = None
    mime_type: str | None = None
    file_size: int | None = None

    def as_file(self, kind: Literal["photo", "voice", "document"]) -> File:
        return File(kind, self.file_id, self.file_name, self.mime_type, self.file_size)


class Contact(BaseModel):
    phone_number: str
    first_name: str = ""
    user_id: int | None = None


class Location(BaseModel):
    latitude: float
    longitude: float


class Message(BaseModel, extra="allow"):
    message_id: int
    chat: Place
    sender: User | None = Field(default=None, alias="from")
    text: str = ""
    caption: str = ""
    photo: list[Upload] = []  # One picture in several sizes, the largest last.
    voice: Upload | None = None
    audio: Upload | None = None
    document: Upload | None = None
    contact: Contact | None = None
    location: Location | None = None

    def events(self) -> list[Event]:
        if self.chat.type != "private" or not self.sender or self.sender.is_bot:
            return []
        more = self.model_extra or {}
        incoming = self.sender.incoming(str(self.message_id))
        # Anyone can send another's card. Only their own number has been verified for them.
        if self.contact and self.contact.user_id == self.sender.id and "forward_origin" not in more:
            return [replace(incoming, phone=f"+{self.contact.phone_number.lstrip('+')}")]
        incoming = replace(incoming, text=self._words(), files=self._files())
        return [incoming] if incoming.text or incoming.files or UNREADABLE & more.keys() else []

    def _words(self) -> str:
        if self.contact:
            return f"{self.contact.first_name} {self.contact.phone_number}"
        if self.location:
            return f"{self.location.latitude}, {self.location.longitude}"
        return self.text or self.caption

    def _files(self) -> list[File]:
        if "animation" in (self.model_extra or {}):  # It comes as a document too.
            return []
        if self.photo:
            return [self.photo[-1].as_file("photo")]
        if sound := self.voice or self.audio:
            return [sound.as_file("voice")]
        return [self.document.as_file("document")] if self.document else []


class Press(BaseModel):
    id: str
    sender: User = Field(alias="from")
    message: Message | None = None
    data: str | None = None

    def events(self) -> list[Event]:
        if not (self.data and self.message and self.message.chat.id == self.sender.id):
            return []
        return [replace(self.sender.incoming(PRESS + self.id), pressed=self.data)]


class Update(BaseModel):
    update_id: int
    message: Message | None = None
    callback_query: Press | None = None

    def events(self) -> list[Event]:
        part = self.message or self.callback_query
        return part.events() if part else []
