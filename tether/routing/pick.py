"""Chooses the one tool that a message clearly asks for, so that no model is needed to run it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tether.language.words import stem
from tether.routing.message import Message
from tether.routing.reading import stems_of
from tether.routing.vocabulary import COMMON_WORDS, NAME, Vocabulary, subject_words
from tether.tools.tool import Tool

# The cues of a message that speaks of a change without asking for it.
DOUBTS = ("inquiry", "where", "policy", "navigation", "hedge")
# How far the winner must lead the next tool.
_LEAD = 1.2
# How much more a tool fits when the message has a number and the tool needs a value.
_FIT = 1.5
_INFLECTED = re.compile("(ed|s)$")


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


# Verbs that ask for a change. In a name such as `request_refund` they are the action.
_CHANGES = _stems(
    "activate block book cancel delete exchange freeze pay refund remove reschedule reserve "
    "return terminate transfer update withdraw"
)
_LIGHT_VERBS = _stems("add create make new open place send set start submit")
_POLICY = _stems("policy terms rules")
_COMPLAINT = _stems("complaint issue problem")
# Words of a name that nobody has to say.
_SILENT = _stems("get fetch retrieve read show view check lookup look find info details id my")


@dataclass(frozen=True)
class Signature:
    """What a tool's name and parameters say of the messages that ask for it."""

    tool: Tool
    name: list[str]
    spoken: list[str]
    action: frozenset[str]
    needs_value: bool

    @classmethod
    def of(cls, tool: Tool) -> "Signature":
        name = subject_words(tool.name)
        # In `bookings_cancel` the domain's word is the object, whatever else it can be.
        domain = _stems(" ".join(subject_words(tool.domain)))
        stems = sorted(map(stem, name), key=lambda key: key in domain)
        verbs = [key for key in stems if key in _CHANGES] or [
            key for key in stems if key in _LIGHT_VERBS
        ]
        action = frozenset((verbs or stems)[:1])
        spoken = [word for word in name if stem(word) not in _SILENT]
        return cls(tool, name, spoken, action, bool(tool.open_parameters.get("required")))


class Picker:
    """Weighs the tools against one message."""

    def __init__(self, message: Message, vocabulary: Vocabulary) -> None:
        self._message = message
        self._vocabulary = vocabulary
        self._spelled = {word.text for word in message.words}
        self._said_at: dict[str, list[int]] = {}
        for position, word in enumerate(message.words):
            for key in word.stems:
                self._said_at.setdefault(key, []).append(position)
        for span, senses in message.senses.items():
            for key in senses:
                self._said_at.setdefault(key, []).append(span.start)
        self.changes = {key for key in _CHANGES & self._said_at.keys() if self._is_verb(key)}
        """The changes that the message speaks of."""

    def pick(self, scores: Mapping[str, float], tools: Mapping[str, Signature]) -> str | None:
        fits = {name: self._fit(tools[name]) * score for name, score in scores.items()}
        # Whoever asks for a change is not asking to see the thing.
        writes = {
            name: fit for name, fit in fits.items() if fit and tools[name].tool.kind == "write"
        }
        ranked = sorted((writes or fits).items(), key=lambda item: -item[1])
        if not ranked or not ranked[0][1]:
            return None
        return ranked[0][0] if len(ranked) == 1 or ranked[0][1] >= _LEAD * ranked[1][1] else None

    def _fit(self, signature: Signature) -> float:
        is_write = signature.tool.kind == "write"
        if not (self._asks_to_do(signature) if is_write else self._asks_to_see(signature)):
            return 0
        spoken = signature.spoken
        unsaid = sum(self._said_at.keys().isdisjoint(stems_of(word)) for word in spoken)
        # "order" asks for `get_order`, and "orders" for `list_orders`.
        fit = (1 + len(self._spelled.intersection(spoken)) / 2) / (1 + unsaid)
        return fit * _FIT if self._message.has_number and signature.needs_value else fit

    def _is_verb(self, key: str) -> bool:
        """Whether the action is said, and not as in "my booking", "I cancelled" or "refunds"."""
        message = self._message
        return any(
            not message.is_at(at - 1, "possessive")
            and not _INFLECTED.search(message.words[at].text)
            for at in self._said_at.get(key, ())
        )

    def _asks_to_do(self, signature: Signature) -> bool:
        message = self._message
        if signature.action.isdisjoint(self._said_at) or message.has(*DOUBTS):
            return False
        if any(map(message.opens_clause, message.positions("asking"))):
            return False
        if message.has("permission") and not message.has_number:
            return False
        if not any(map(self._is_verb, signature.action)):
            return False
        said_at = [at for key in signature.action for at in self._said_at.get(key, ())]
        if any(map(message.is_negated, said_at)) or message.is_at(
            len(message.words) - 1, "negation"
        ):
            return False
        # "Cancel the refund" names two changes, and asks for neither of them alone.
        own = {at for word in signature.name for at in self._said_at.get(stem(word), ())}
        objects_at = {at + step for at in said_at for step in (1, 2)}
        rivals = self.changes | {k for k in _CHANGES if objects_at & set(self._said_at.get(k, ()))}
        if any(own.isdisjoint(self._said_at[key]) for key in rivals):
            return False
        # "Cancel my subscription" is not for `cancel_order`, while "cancel 1043" may be.
        objects = {key for word in signature.name for key in stems_of(word)} - signature.action
        objects -= _LIGHT_VERBS | _SILENT
        action_words = {message.words[at] for at in said_at}
        others = [word for word in message.uncued() if word not in action_words]
        return not objects.isdisjoint(self._said_at) or all(
            word.stems & COMMON_WORDS or self._vocabulary.worth(signature.tool.name, word.stems)
            for word in others
        )

    def _asks_to_see(self, signature: Signature) -> bool:
        name = signature.tool.name
        # A tool that reads a record cannot answer a question about policy, or a complaint.
        if self._message.has("policy") and self._vocabulary.worth(name, _POLICY) < NAME:
            return False
        if not _COMPLAINT.isdisjoint(self._said_at) and not self._vocabulary.worth(
            name, _COMPLAINT
        ):
            return False
        return not self.changes or bool(self._vocabulary.worth(name, self.changes))
