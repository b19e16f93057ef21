"""What a message asks for and in which language, decided without a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

from pydantic import BaseModel

from models.tables.conversations import Message
from tether.actions import replacing
from tether.actions.consent import Decision
from tether.actions.views import ActionView
from tether.actions.writes import Write
from tether.attachments.files import Kind
from tether.attachments.showing import Shown
from tether.attachments.views import AttachmentView
from tether.attachments.words import said_in
from tether.blocks import Choice
from tether.direct import written
from tether.knowledge import retrieval
from tether.language.detection import detect
from tether.language.reply import reply_language, requested_language
from tether.language.requests import REPLY_LANGUAGE
from tether.memory.note import Entry
from tether.packs.pack import Pack
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.profiles import Profile
from tether.routing.route import Route
from tether.tenancy.owners import OwnerKind


class Languages(BaseModel, frozen=True):
    detected: str
    reply: str


class Line(BaseModel, frozen=True):
    number: int
    role: str
    text: str
    turn_id: UUID | None = None
    attachments: list[AttachmentView] = []

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls.model_validate(vars(message) | {"text": said_in(message)})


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
    led_by: str = ""  # If the message takes a choice, the question that it was offered for.
    menu: list[Choice] = []  # What a greeting offers.
    thread: Thread | None = None
    has_documents: bool = False
    preview: bool = False
    opened_by: int = 0  # The number of the message that raised the subject.
    attachments: list[AttachmentView] = []  # The message's own.
    shown_files: Shown = Shown()  # Of those and the history's.
    is_approval_spoken: bool = False  # And so was taken out of the decision.

    @property
    def missed(self) -> list[Kind]:
        """The kinds of attachment that the answer cannot take into account."""
        missed = (each.kind for each in self.attachments if not self.shown_files.has(each))
        return list(dict.fromkeys(missed))

    @property
    def is_blank(self) -> bool:
        """It has nothing but attachments that were missed."""
        is_any_shown = any(map(self.shown_files.has, self.attachments))
        return bool(self.attachments) and not (self.prompt or is_any_shown)

    @property
    def shown_actions(self) -> list[ActionView]:
        by_id = {action.id: action for action in self.actions}
        return [by_id[each] for each in self.shown if each in by_id]

    def rechecked(self, profile: Profile) -> list[ActionView]:
        """The actions that the message approves, of those whose tool has a lookup."""
        return [
            action
            for place, action in enumerate(self.shown_actions)
            if self.decision and place in self.decision.approved and action.status == "pending"
            if (tool := profile.tools.get(action.tool)) and tool.lookup
        ]

    def superseded_by(self, write: Write) -> list[ActionView]:
        return replacing.superseded(self.actions, write, self.shown, self.prompt)

    def asked(self) -> list[str]:
        """What the owner has said on this subject, newest first."""
        earlier = [line for line in self.history if line.number >= self.opened_by]
        return [self.prompt, *(line.text for line in earlier[::-1] if line.role == "user")]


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
    is_refused = route.intent == "out_of_scope"
    if (
        stock.has_documents
        and (is_refused or route.intent in ("greeting", "preference"))
        and (
            await written.answer_to(tx, prompt, situation.owner)
            or (is_refused and await retrieval.concerns(tx, prompt, situation.owner))
        )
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
