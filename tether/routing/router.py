"""Decides, without a model, what a message is about and which tools it may need."""

import heapq
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet

from tether.memory.preference_patterns import is_bare
from tether.routing.match import CLEAR, Match
from tether.routing.message import Message, meanings
from tether.routing.pick import Picker, Signature
from tether.routing.route import Intent, Route
from tether.routing.vocabulary import COMMON_WORDS, DESCRIPTION, NAME, PARAMETER, Vocabulary
from tether.tools.tool import Tool

_BRIDGED_LANGUAGES = ("ka", "ka-Latn", "ru", "ru-Latn")
# A domain with weak evidence is still listed if it scores this share of the best one.
_RUNNER_UP = 0.5
# What the previous message's domains add to their tools, enough to settle a tie.
_CONTINUITY = 1.3
# No answer to a question ("Nino Beridze, Vake") has more unknown words, unless it has a number.
_LONGEST_ANSWER = 5
_SHORT_MESSAGE = 60
_PICK_CANDIDATES = 20


class Router:
    """Compiled once from a catalog and a lexicon; routing changes nothing in it."""

    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self._vocabulary = Vocabulary(tools, lexicon)
        self._tools = {tool.name: Signature.of(tool) for tool in tools}
        self._domain_of = self._vocabulary.domain_of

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
        if previous and self._follows_up(message, match, previous):
            return self._follow_up(text, message, match, previous, eligible, limit)
        if not (match.is_in_scope or _deserves_the_model(message)):
            return Route(intent="out_of_scope")

        earlier = previous.domains[:1] if previous else []
        intent: Intent = "navigation" if message.asks_the_way else "question"
        is_plain = match.is_in_scope and match.is_clear and not message.has("screen")
        pick = self._pick(message, match, earlier) if is_plain else None
        picked = [self._domain_of[pick]] if pick else []
        domains = list(dict.fromkeys([*picked, *self._domains(match, earlier)]))
        pick = pick if pick in eligible else None
        return Route(
            intent=intent,
            domains=domains,
            tools=self._ranked(match, eligible, limit, first=[pick] if pick else [], near=earlier),
            pick=pick,
            follow_up=bool(earlier) and earlier == domains[:1] and message.has("reference"),
            matches=match.quoted(domains),
        )

    def rank(
        self, text: str, *, language: str | None, eligible: AbstractSet[str], limit: int
    ) -> list[str]:
        """Every eligible tool, best first, whether or not the message is in scope."""
        match = Match(Message(text, language, self._vocabulary.respelled), self._vocabulary)
        return self._ranked(match, eligible, limit, first=[], near=[])

    def knows(self, tool: str, word: str, *, language: str | None) -> bool:
        """Whether a word asks for the tool, rather than being something to pass to it."""
        message = Message(word, language, self._vocabulary.respelled)
        stems = meanings(self._vocabulary.respelled(word), language)
        # A description also lists what the tool finds, so only its everyday words count.
        is_everyday = bool(message.senses or stems & COMMON_WORDS)
        least = DESCRIPTION if is_everyday else NAME
        return not message.uncued() or self._vocabulary.worth(tool, stems) >= least

    def _domains(self, match: Match, earlier: list[str]) -> list[str]:
        best_tool = dict.fromkeys(match.domains, 0.0)
        for tool, score in match.tools.items():
            if score > best_tool.get(domain := self._domain_of[tool], score):
                best_tool[domain] = score
        scores = {
            domain: (score + best_tool[domain] / 4) * (_CONTINUITY if domain in earlier else 1)
            for domain, score in match.domains.items()
        }
        floor = _RUNNER_UP * max(scores.values(), default=0)
        listed = [d for d in scores if match.domains[d] >= CLEAR or scores[d] >= floor]
        return sorted(listed, key=lambda domain: (-scores[domain], domain))

    def _ranked(
        self,
        match: Match,
        eligible: AbstractSet[str],
        limit: int,
        *,
        first: list[str],
        near: list[str],
    ) -> list[str]:
        """Spare places go to the matched domains' other tools, then follow the catalog's order."""
        by_domain = {**match.domains} | {d: match.domains.get(d, 0) + CLEAR for d in near}
        scores = {
            name: match.tools.get(name, 0) + by_domain.get(domain, 0)
            for name, domain in self._domain_of.items()
            if name in eligible
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
        return list(dict.fromkeys([*(name for name in first if name in scores), *best]))[:limit]

    def _pick(self, message: Message, match: Match, earlier: list[str]) -> str | None:
        """Ineligible tools compete too: when one of them wins, the runner-up is no answer."""
        scores = {}
        for name, domain in self._domain_of.items():
            if match.domains.get(domain, 0) >= CLEAR:
                # A keyword stands for its whole domain, so its tools compete on the other words.
                score = match.tools.get(name, 0) + (domain in match.keyworded)
                scores[name] = score * (_CONTINUITY if domain in earlier else 1)
        best = heapq.nlargest(_PICK_CANDIDATES, scores, key=scores.__getitem__)
        return Picker(message, self._vocabulary).pick({n: scores[n] for n in best}, self._tools)

    def _follows_up(self, message: Message, match: Match, previous: Route) -> bool:
        asks = message.has("inquiry", "where", "request", "help")
        if match.is_clear:
            # "Order 1042" answers "which order?"; it does not ask anything new.
            return (
                message.has_number
                and not message.has("inquiry", "where", "help")
                and sum(word.stems.isdisjoint(COMMON_WORDS) for word in message.uncued()) <= 1
                and self._is_about(previous, message, match)
                and not Picker(message, self._vocabulary).changes
            )
        if message.has("unrelated") or (message.has("help") and not message.uncued()):
            return False
        unknown = [word for word in message.uncued() if not word.stems & COMMON_WORDS]
        if not unknown or message.has("reference") or message.is_at(0, "continuation"):
            return True
        return not asks and (len(unknown) <= _LONGEST_ANSWER or message.has_number)

    def _is_about(self, previous: Route, message: Message, match: Match) -> bool:
        if not previous.pick or previous.pick not in self._tools:
            return self._domains(match, previous.domains[:1])[:1] == previous.domains[:1]
        return self._only_fills(previous.pick, message)

    def _only_fills(self, tool: str, message: Message) -> bool:
        """Whether the message has no word for a subject but those of the tool."""
        return all(
            self._vocabulary.worth(tool, meanings(word.text, message.language)) >= PARAMETER
            for word in message.uncued()
        )

    def _follow_up(
        self,
        text: str,
        message: Message,
        match: Match,
        previous: Route,
        eligible: AbstractSet[str],
        limit: int,
    ) -> Route:
        pick = previous.pick if previous.pick in eligible else None
        if pick and self._tools[pick].tool.kind == "write":
            # Only a value goes on with a write: "wait" and "keep it" must not stage it again.
            is_choice = bool(message.uncued()) and all(
                self._vocabulary.worth(pick, word.stems) == PARAMETER for word in message.uncued()
            )
            has_value = message.has_number or is_choice or any(sign in text for sign in '@"“«')
            doubts = message.has("negation", "inquiry", "where", "policy", "permission", "hedge")
            pick = pick if has_value and not doubts else None
        return Route(
            intent="question",
            domains=previous.domains,
            tools=self._ranked(match, eligible, limit, first=previous.tools, near=previous.domains),
            pick=pick,
            follow_up=True,
            matches=match.quoted(previous.domains),
        )


def _social(text: str, message: Message, match: Match, previous: Route | None) -> Route | None:
    """The route of a message that is about the conversation itself, not the business."""
    readings = [message]
    if message.language in (None, "other") and len(text) <= _SHORT_MESSAGE:
        # One word is too little to tell its language by, and enough to greet with.
        readings += [Message(text, "ka-Latn"), Message(text, "ru-Latn")]
    if any(reading.asks_for_a_person for reading in readings):
        domains = sorted(match.keyworded)
        return Route(intent="handoff", domains=domains, matches=match.quoted(domains))
    # A tenant's own keyword outranks every built-in word.
    if match.keyworded:
        return None
    if is_bare(text):
        return Route(intent="preference")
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
    is_call_for_help = message.has("help") and all(
        word.stems & COMMON_WORDS for word in message.uncued()
    )
    return is_bare_value or is_call_for_help or message.asks_the_way
