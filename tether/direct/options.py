"""The tools and sections that could answer a message, in the order in which they fit it."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from functools import cached_property

from tether.direct import subjects
from tether.direct.arguments import Reading
from tether.direct.parameters import parameters
from tether.direct.subjects import ACCOUNTED, Subject, Term
from tether.knowledge.sections import Section
from tether.language.words import words
from tether.routing.message import Message
from tether.routing.pick import Signature
from tether.tools.tool import Tool

# What is left of a fit when the message has the wrong form for it.
UNLIKELY, LESS_LIKELY = 0.6, 0.85
# What a tool gains when the message has its identifier, says "my", or is the router's pick.
IDENTIFIED, OWNED, PICKED = 0.35, 0.15, 0.1


@dataclass(frozen=True)
class Text:
    section: Section
    subject: Subject
    fit: float = 0


@dataclass(frozen=True)
class Call:
    tool: Tool
    reading: Reading
    subject: Subject
    is_picked: bool = False
    fit: float = 0

    @property
    def is_search(self) -> bool:
        return self.tool.kind == "read" and bool(self._taking("search"))

    @property
    def is_identified(self) -> bool:
        """The message says which one thing it is to be about."""
        return not self._taking("identifier", "shape").isdisjoint(self.reading.arguments)

    @property
    def given(self) -> set[str]:
        return {word for value in self.reading.arguments.values() for word in words(str(value))}

    def _taking(self, *kinds: str) -> set[str]:
        return {p.name for p in parameters(self.tool.open_parameters) if p.takes in kinds}


Option = Text | Call


@dataclass(frozen=True)
class Options:
    message: Message
    terms: Sequence[Term]
    every: Sequence[Option]

    @cached_property
    def has_identifier(self) -> bool:
        return any(isinstance(each, Call) and each.is_identified for each in self.every)

    @property
    def is_personal(self) -> bool:
        """It asks what no document can know, as "where is my order?" does."""
        return self.has_identifier or self.message.has("mine")

    @cached_property
    def ranked(self) -> list[Option]:
        fits = subjects.fits(self.terms, [each.subject for each in self.every])
        return sorted(map(self._fitted, self.every, fits), key=lambda option: -option.fit)

    def strange_to(self, *known: Subject) -> list[Term]:
        """The words that say something, of which none of these knows anything."""
        return [
            term
            for term in self.terms
            if term.is_specific and all(each.accounts_for(term) < ACCOUNTED for each in known)
        ]

    def left_by(self, call: Call, given: AbstractSet[str] = frozenset()) -> list[Term]:
        """What a read leaves unanswered. In a question, one word that nothing knows is a slip."""
        left = [term for term in self.strange_to(call.subject) if term.text not in given]
        unknown = self.strange_to(*(each.subject for each in self.every))
        is_slip = len(left) == 1 and left[0] in unknown and not left[0].senses
        is_question = self.message.has("where", "inquiry", "request") and len(self.terms) > 2
        return [] if is_slip and is_question else left

    def _fitted(self, option: Option, fit: float) -> Option:
        if isinstance(option, Call):
            return replace(option, fit=self._of_call(option, fit))
        form = UNLIKELY if self.has_identifier else LESS_LIKELY if self.is_personal else 1
        return replace(option, fit=fit * form)

    def _of_call(self, call: Call, fit: float) -> float:
        if call.tool.kind == "write" and not (call.is_picked or self._speaks_of(call.tool)):
            return 0
        is_about_the_owner = bool(call.reading.missing) or not call.tool.is_open_to("visitor")
        if call.is_identified:
            fit += IDENTIFIED
        elif self.has_identifier or (is_about_the_owner and not self.is_personal):
            fit *= UNLIKELY
        elif is_about_the_owner and fit:
            fit += OWNED
        return (fit + PICKED * call.is_picked) * (LESS_LIKELY if call.reading.missing else 1)

    def _speaks_of(self, write: Tool) -> bool:
        action = Signature.of(write).action
        said = [at for at, word in enumerate(self.message.words) if word.stems & action]
        said += [span.start for span, senses in self.message.senses.items() if senses & action]
        return not all(map(self.message.is_negated, said))
