"""What a platform's module gives: its account's fields, and how to hear and speak there.

A module only translates. Storing, order, retries, buttons' meaning and identity are common.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Generic, Literal, TypeVar

from pydantic import Field

from tether.channels import splitting
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape

CALL_SECONDS = 10  # For one call to a platform, other than a poll or a download.
MAX_ANSWER_BYTES = 8_000_000


class Failure(Exception):
    """Staff read `message`, so it names the cause and the mend, and holds no secret or text.

    A module may also let an `HttpError` through, which counts as `Later`.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code)
        self.code = code
        self.message = message


class Later(Failure):
    """A rate limit or an outage: the same call may work in `after` seconds."""

    def __init__(self, code: str, message: str, after: float | None = None) -> None:
        super().__init__(code, message)
        self.after = after


class Refused(Failure):
    """This message or file alone: the bot is blocked, or the time to reply has run out."""


class Broken(Failure):
    """Nothing will work until the channel is mended, as with a dead token."""


@dataclass(frozen=True)
class Chat:
    """Where one conversation takes place."""

    sender: str  # The platform's id for the person.
    thread: str = ""  # Where one person can hold several conversations at once.
    # Whatever a reply needs, such as a subject. `send` gets that of the last message in.
    envelope: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class File:
    kind: Literal["photo", "voice", "document"]
    reference: str  # What `fetch` needs.
    name: str | None = None
    media_type: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class Incoming:
    """A person's message or press. With no text, file or press, it is of a kind we cannot read."""

    id: str  # Unique in its channel, and the same when it is delivered again.
    chat: Chat
    text: str = ""
    files: Sequence[File] = ()
    pressed: str | None = None  # A button's `data`.
    name: str | None = None  # The sender's, as they chose it.
    phone: str | None = None  # As +995555123456, and only if the platform has verified it.
    language: str | None = None  # Of their app, for what is said before they have written.


@dataclass(frozen=True)
class Bounce:
    """Later word that something which `send` handed over did not arrive."""

    sent_id: str
    code: str
    message: str


Event = Incoming | Bounce


@dataclass(frozen=True)
class Polled:
    events: Sequence[Event]
    cursor: str | None  # Given to the next poll, once these events are stored.


@dataclass(frozen=True)
class Button:
    label: str  # Whole. A module shortens it if it must.
    data: str  # Unguessable, and at most 40 URL-safe characters.


@dataclass(frozen=True)
class Outgoing:
    """One message on the platform. Its text is plain, and must stay so in any markup."""

    id: str  # The same on every attempt.
    text: str
    buttons: Sequence[Button] = ()
    asks_phone: str | None = None  # The label of a button that shares the sender's own number.


class Account(Shape):
    """The fields of a channel. All are stored encrypted, and a `SecretStr` is never read back."""


ApiUrl = Annotated[str, Field(max_length=2_000)]  # A field named `api_url` is checked as a URL.
A = TypeVar("A", bound=Account)


@dataclass(frozen=True)
class Platform(ABC, Generic[A]):
    """One channel's way to its platform. It is made anew for each use, and keeps nothing."""

    account: A
    http: Http
    settings: Settings
    webhook_url: str
    webhook_secret: str  # Ours, for a platform that lets us choose one.

    account_type: ClassVar[type[Account]]
    longest_text: ClassVar[int]  # As `length` counts.
    longest_text_with_buttons: ClassVar[int]
    most_buttons: ClassVar[int]  # On one message. Choices beyond it are listed as text alone.
    longest_label: ClassVar[int] = 20  # Longer choices are also listed in the text.
    # False where anyone can write under another's name. Typed words then approve nothing.
    proves_sender: ClassVar[bool] = True
    can_ask_phone: ClassVar[bool] = False
    typing_seconds: ClassVar[float | None] = None  # How long the sign lasts, if there is one.
    send_pause_seconds: ClassVar[float] = 0  # Between two messages to one chat.
    poll_pause_seconds: ClassVar[float] = 0

    @staticmethod
    def length(text: str) -> int:
        """Of a text once it is sent, in the units of the platform's limit."""
        return splitting.length(text)

    @property
    @abstractmethod
    def account_id(self) -> str:
        """The bot, number, page or mailbox. A channel keeps it for life, as its chats are its."""

    @property
    def polls(self) -> bool:
        return False

    @abstractmethod
    async def check(self) -> str:
        """Changes nothing. Gives the account's name as customers see it, or raises a Failure."""

    async def connect(self) -> str:
        """As `check`, when the channel is saved. It may first register the webhook."""
        return await self.check()

    async def disconnect(self) -> None:
        """Undoes `connect`."""
        return

    def handshake(self, query: Mapping[str, str]) -> str | None:
        """The answer to a GET of the webhook, or None to refuse it."""
        return None

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        """Of a delivery to the webhook. Headers' names are in lower case."""
        return False

    def parse(self, body: bytes) -> Sequence[Event]:
        """Leaves out receipts, echoes, edits, reactions and groups. ValueError if malformed."""
        return ()

    async def poll(self, cursor: str | None) -> Polled:
        """What came after the cursor. It may wait up to a minute for something to come."""
        raise NotImplementedError

    @abstractmethod
    async def fetch(self, file: File, max_bytes: int) -> bytes:
        """Raises `Oversized` past `max_bytes`."""

    @abstractmethod
    async def send(self, chat: Chat, message: Outgoing) -> str:
        """Gives the platform's id for what was sent, by which a `Bounce` names it."""

    async def show_typing(self, chat: Chat) -> None:
        return

    async def acknowledge(self, press: Incoming) -> None:
        """For a platform that shows a button as busy until it is told."""
        return
