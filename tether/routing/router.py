"""Decides, without a model, what a message is about and which tools it may need."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet

from tether.language.detection import detect
from tether.memory.preference_patterns import is_bare
from tether.routing import handoff, scope
from tether.routing.danger import reports_danger
from tether.routing.follow_ups import FollowUps
from tether.routing.match import Match
from tether.routing.message import Message, meanings, readings
from tether.routing.pick import Picker, Signature
from tether.routing.ranking import Ranking
from tether.routing.route import Route
from tether.routing.vocabulary import COMMON_WORDS, DESCRIPTION, NAME, Vocabulary
from tether.tools.tool import Tool


class Router:
    """Compiled once from a catalog and a lexicon; routing changes nothing in it."""

    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self._vocabulary = Vocabulary(tools, lexicon)
        self._tools = {tool.name: Signature.of(tool) for tool in tools}
        self._writes = {tool.name for tool in tools if tool.kind == "write"}
        self._follow_ups = FollowUps(self._vocabulary, self._tools)

    def route(
        self,
        text: str,
        *,
        language: str | None,
        eligible: AbstractSet[str],
        previous: Route | None,
        limit: int,
        strict: bool = False,
        is_running: bool = False,
    ) -> Route:
        """`previous` is the route of the conversation's last question.

        `is_running` says that the conversation has earlier messages. `strict` also refuses a first
        message that nothing in the catalog or the lexicon bears on.
        """
        message = self.read(text, language)
        match = Match(message, self._vocabulary)
        if previous and previous.intent not in ("question", "navigation"):
            previous = None
        is_running = is_running or previous is not None
        danger = reports_danger(text)
        if handoff.asks_now(text, message) and (
            danger
            or not handoff.asks_for_more(text, language, self._vocabulary, eligible & self._writes)
        ):
            domains = sorted(match.keyworded)
            return Route(
                intent="handoff", domains=domains, matches=match.quoted(domains), danger=danger
            )
        if danger:
            # No pick: an order's status is no answer to a fire.
            ranking = Ranking(match, self._vocabulary)
            domains = ranking.domains()
            return Route(
                intent="question",
                domains=domains,
                tools=ranking.tools(eligible, limit),
                matches=match.quoted(domains),
                danger=True,
            )
        if social := _social(text, message, match, is_running=is_running):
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
        if scope.is_refused(text, message, match, strict=strict and not is_running):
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
        match = Match(self.read(text, language), self._vocabulary)
        return Ranking(match, self._vocabulary).tools(eligible, limit)

    def read(self, text: str, language: str | None) -> Message:
        return Message(text, language, self._vocabulary.respelled)

    def knows(self, tool: str, word: str, *, language: str | None) -> bool:
        """Whether a word asks for the tool, rather than being something to pass to it."""
        message = self.read(word, language)
        stems = meanings(self._vocabulary.respelled(word), language)
        # A description also lists what the tool finds, so only its everyday words count.
        is_everyday = bool(message.senses or stems & COMMON_WORDS)
        least = DESCRIPTION if is_everyday else NAME
        return not message.uncued() or self._vocabulary.worth(tool, stems) >= least


def asks_for_a_person(text: str) -> bool:
    return handoff.asks_now(text, Message(text, detect(text)))


def _social(text: str, message: Message, match: Match, *, is_running: bool) -> Route | None:
    """The route of a message that is about the conversation itself, not the business."""
    domains = sorted(match.keyworded)
    if is_bare(text):
        return Route(intent="preference", domains=domains, matches=match.quoted(domains))
    # A tenant's own keyword is never small talk.
    if domains:
        return None
    for reading in readings(text, message):
        # "Yes, thanks" and "no, thanks" answer an offer; "ok, thanks" and "no, bye" take leave.
        answers = reading.has("consent") or (reading.has("negation") and not reading.has("leave"))
        if reading.is_pleasantry and not (is_running and answers):
            return Route(intent="greeting", thanks=reading.has("thanks"))
    if not is_running and message.is_only("assent"):
        return Route(intent="greeting", thanks=bool(message.words))
    return None
