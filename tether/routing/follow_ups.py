"""Tells a message that goes on with the last question from one that asks a new one."""

from collections.abc import Mapping
from collections.abc import Set as AbstractSet

from tether.language.words import stem
from tether.routing.match import CLEAR, Match, subjects_of
from tether.routing.message import Message, meanings
from tether.routing.pick import DOUBTS, Picker, Signature
from tether.routing.route import Route
from tether.routing.vocabulary import PARAMETER, Vocabulary

# No answer to a question ("Nino Beridze, Vake") has more unknown words, unless it has a number.
_LONGEST_ANSWER = 5
# A value and one word beside it: "sorry, ORD-1043".
_BARE_VALUE = 2
_VALUE_SIGNS = frozenset('@"“«')


class FollowUps:
    def __init__(self, vocabulary: Vocabulary, tools: Mapping[str, Signature]) -> None:
        self._vocabulary = vocabulary
        self._tools = tools

    def continues(self, previous: Route, message: Message, match: Match) -> bool:
        subjects = subjects_of(message)
        if match.is_clear:
            # "Order 1042" answers "which order?"; it does not ask anything new.
            return (
                message.has_number
                and len(subjects) <= 1
                and not message.has("inquiry", "where", "help")
                and not Picker(message, self._vocabulary).changes
                and self._keeps_the_subject(previous, message, match)
            )
        if message.has("unrelated") or (message.has("help") and not message.uncued()):
            return False
        if not subjects or message.has("reference") or message.is_at(0, "continuation"):
            return True
        asks = message.has("inquiry", "where", "request", "help")
        return not asks and (len(subjects) <= _LONGEST_ANSWER or message.has_number)

    def pick(
        self, previous: Route, text: str, message: Message, eligible: AbstractSet[str]
    ) -> str | None:
        """The tool that a follow-up gives a value to, or asks again."""
        signature = self._tools.get(previous.pick or "")
        if not signature:
            # No tool stood out, until a bare number showed that the question is about one thing.
            taker = self._taker(previous, previous.domains[:1], eligible)
            is_value = taker and message.has_number and self._knows_all(taker, message)
            return taker if is_value else None
        if previous.pick not in eligible:
            return None
        if signature.tool.kind == "write":
            return previous.pick if self._gives_a_value(signature, text, message) else None
        if signature.tool.open_parameters.get("properties") or not message.has_number:
            return previous.pick
        # A number after a list asks for one of its rows.
        return self._taker(previous, previous.domains, eligible)

    def acts_on_what_was_shown(self, previous: Route, winner: str | None, message: Message) -> bool:
        """Whether a write that names no thing, as in "cancel it", is for the one just looked up."""
        shown, write = self._tools.get(previous.pick or ""), self._tools.get(winner or "")
        if not (shown and write and (shown.tool.kind, write.tool.kind) == ("read", "write")):
            return False
        things = {stem(word) for word in shown.spoken} & {stem(word) for word in write.spoken}
        needed, given = (s.tool.open_parameters.get("properties", {}) for s in (write, shown))
        return (
            bool(things)
            and needed.keys() <= given.keys()
            and not message.has_number
            and not any("list" in senses for senses in message.senses.values())  # "Cancel all".
            and len(message.uncued()) <= 1 + message.has("reference")
        )

    def _taker(self, previous: Route, domains: list[str], eligible: AbstractSet[str]) -> str | None:
        """The only read tool of these domains that needs a value."""
        takers = [
            name
            for name in previous.tools
            if name in eligible and (other := self._tools.get(name)) and other.needs_value
            if other.tool.kind == "read" and other.tool.domain in domains
        ]
        return takers[0] if len(takers) == 1 else None

    def _keeps_the_subject(self, previous: Route, message: Message, match: Match) -> bool:
        if previous.pick and previous.pick in self._tools:
            return self._knows_all(previous.pick, message)
        return any(match.domains.get(domain, 0) >= CLEAR for domain in previous.domains[:1])

    def _knows_all(self, tool: str, message: Message) -> bool:
        worth = self._vocabulary.worth
        return all(worth(tool, meanings(word, message.language)) for word in subjects_of(message))

    def _gives_a_value(self, signature: Signature, text: str, message: Message) -> bool:
        """Nothing else goes on with a write: "wait" and "keep it" must not stage it again."""
        tool = signature.tool
        if message.has("negation", "permission", *DOUBTS):
            return False
        if message.has_number or not _VALUE_SIGNS.isdisjoint(text):
            return (
                len(text.split()) <= _BARE_VALUE
                or len(tool.open_parameters.get("required", ())) > 1
                or self._knows_all(tool.name, message)
            )
        # The words are found only in a parameter, as an enum's choices are.
        return {self._vocabulary.worth(tool.name, w.stems) for w in message.uncued()} == {PARAMETER}
