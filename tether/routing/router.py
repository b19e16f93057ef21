"""Decides, without a model, what a message is about and which tools it may need."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet

from tether.language.detection import detect
from tether.memory.preference_patterns import is_bare
from tether.routing.follow_ups import FollowUps
from tether.routing.match import Match, subjects_of
from tether.routing.message import Message, meanings
from tether.routing.pick import Picker, Signature
from tether.routing.ranking import Ranking
from tether.routing.route import Route
from tether.routing.vocabulary import COMMON_WORDS, DESCRIPTION, NAME, Vocabulary
from tether.tools.tool import Tool

_BRIDGED_LANGUAGES = ("ka", "ka-Latn", "ru", "ru-Latn")
_SHORT_MESSAGE = 60


class Router:
    """Compiled once from a catalog and a lexicon; routing changes nothing in it."""

    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self._vocabulary = Vocabulary(tools, lexicon)
        self._tools = {tool.name: Signature.of(tool) for tool in tools}
        self._follow_ups = FollowUps(self._vocabulary, self._tools)

    def route(
        self,
        text: str,
        *,
        language: str | None,
        eligible: AbstractSet[str],
        previous: Route | None,
        limit: int,
    ) -> Route:
        """`previous` is the route of the conversation's last question."""
        message = Message(text, language, self._vocabulary.respelled)
        match = Match(message, self._vocabulary)
        if previous and previous.intent not in ("question", "navigation"):
            previous = None
        if social := _social(text, message, match, previous):
            return social
        if previous and self._follow_ups.continues(previous, message, match):
            ranking = Ranking(match, self._vocabulary, previous.domains)
            return Route(
                intent="question",
                domains=previous.domains,
                tools=ranking.tools(eligible, limit, first=previous.tools),
                pick=self._follow_ups.pick(previous, text, message, eligible),
                follow_up=True,
                matches=match.quoted(previous.domains),
            )
        if not (match.is_in_scope or _deserves_the_model(message)):
            return Route(intent="out_of_scope")

        earlier = previous.domains[:1] if previous else []
        ranking = Ranking(match, self._vocabulary, earlier)
        winner = None
        if match.is_in_scope and match.is_clear and not message.has("screen"):
            winner = Picker(message, self._vocabulary).pick(ranking.contenders(), self._tools)
        won = [winner] if winner else []
        domains = ranking.domains(first=won)
        follow_up = previous is not None and (
            (bool(earlier) and earlier == domains[:1] and message.has("reference"))
            or self._follow_ups.acts_on_what_was_shown(previous, winner, message)
        )
        return Route(
            intent="navigation" if message.asks_the_way else "question",
            domains=domains,
            tools=ranking.tools(eligible, limit, first=won),
            # When a tool that this person may not use wins, the runner-up is no answer.
            pick=winner if winner in eligible else None,
            follow_up=follow_up,
            matches=match.quoted(domains),
        )

    def rank(
        self, text: str, *, language: str | None, eligible: AbstractSet[str], limit: int
    ) -> list[str]:
        """Every eligible tool, best first, whether or not the message is in scope."""
        match = Match(Message(text, language, self._vocabulary.respelled), self._vocabulary)
        return Ranking(match, self._vocabulary).tools(eligible, limit)

    def knows(self, tool: str, word: str, *, language: str | None) -> bool:
        """Whether a word asks for the tool, rather than being something to pass to it."""
        message = Message(word, language, self._vocabulary.respelled)
        stems = meanings(self._vocabulary.respelled(word), language)
        # A description also lists what the tool finds, so only its everyday words count.
        is_everyday = bool(message.senses or stems & COMMON_WORDS)
        least = DESCRIPTION if is_everyday else NAME
        return not message.uncued() or self._vocabulary.worth(tool, stems) >= least


def asks_for_a_person(text: str) -> bool:
    readings = _readings(text, Message(text, detect(text)))
    return any(reading.asks_for_a_person for reading in readings)


def _readings(text: str, message: Message) -> list[Message]:
    if message.language in (None, "other") and len(text) <= _SHORT_MESSAGE:
        # One word is too little to tell its language by, and enough to greet with.
        return [message, Message(text, "ka-Latn"), Message(text, "ru-Latn")]
    return [message]


def _social(text: str, message: Message, match: Match, previous: Route | None) -> Route | None:
    """The route of a message that is about the conversation itself, not the business."""
    readings = _readings(text, message)
    domains = sorted(match.keyworded)
    if any(reading.asks_for_a_person for reading in readings):
        return Route(intent="handoff", domains=domains, matches=match.quoted(domains))
    if is_bare(text):
        return Route(intent="preference", domains=domains, matches=match.quoted(domains))
    # A tenant's own keyword is never small talk.
    if domains:
        return None
    for reading in readings:
        # "Yes, thanks" accepts an offer; "ok, thanks" takes leave.
        if reading.is_pleasantry and not (previous and reading.has("consent")):
            return Route(intent="greeting", thanks=reading.has("thanks"))
    if not previous and message.is_only("assent"):
        return Route(intent="greeting", thanks=bool(message.words))
    return None


def _deserves_the_model(message: Message) -> bool:
    """Whether a message that matches nothing may still come from a real customer."""
    if message.language in _BRIDGED_LANGUAGES:
        return not message.has("unrelated")
    if message.language not in ("en", None):
        return True
    if message.has("unrelated"):
        return False
    is_bare_value = message.has_number and not message.has("inquiry") and not message.uncued()
    is_call_for_help = message.has("help") and not subjects_of(message)
    return is_bare_value or is_call_for_help or message.asks_the_way
