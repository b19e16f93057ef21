"""A message as routing reads it, before any catalog: its words, their senses and its cues."""

from collections import defaultdict
from collections.abc import Iterator

from tether.language.words import STOP_WORDS, stem
from tether.routing.phrases import Phrases, Span, entries, pattern
from tether.routing.reading import Respell, Word, read

# How far apart "speak" and "manager" may stand and still ask for one.
_CONTACT_REACH = 4
_NEGATION_REACH = 4
_SHORT_MESSAGE = 60
_AFTER_A_PREPOSITION = ("about", "please", "now", "here", "instead", "directly")


def _load_bridge() -> Phrases[frozenset[str]]:
    bridge = Phrases[frozenset[str]]()
    for heading, everyday in entries("bridge.txt"):
        senses = frozenset(map(stem, heading.split()))
        for phrase in [*heading.split(), *everyday]:
            bridge.add(pattern(phrase, inflected=phrase not in STOP_WORDS), senses)
    return bridge


def _load_cues() -> Phrases[str]:
    cues = Phrases[str]()
    for cue, phrases in entries("cues.txt"):
        for phrase in phrases:
            cues.add(pattern(phrase, inflected=False), cue)
    return cues


_BRIDGE = _load_bridge()
_CUES = _load_cues()


def meanings(word: str, language: str | None) -> set[str]:
    """The stems of a word, and of the catalog words that it may stand for."""
    said, _ = read(word, language)
    senses = (senses for _, senses in _BRIDGE.find(said))
    return set().union(*(found.stems for found in said), *senses)


class Message:
    def __init__(self, text: str, language: str | None, respell: Respell = str) -> None:
        self.language = language
        self.words, self._clauses = read(text, language, respell)
        self.has_number = any(word.text.isdigit() for word in self.words)

        self.senses: defaultdict[Span, set[str]] = defaultdict(set)
        """The stems of the catalog words that a word or phrase may stand for."""
        for span, senses in _BRIDGE.find(self.words):
            self.senses[span] |= senses

        self._cues: list[set[str]] = [set() for _ in self.words]
        found = list(_CUES.find(self.words))
        longest = {span.start: span for span, _ in found}
        counted, covered = set(), 0
        for span in longest.values():
            if span.end > covered:
                counted.add(span)
                covered = span.end
        for span, cue in found:
            if span in counted:
                for position in range(*span):
                    self._cues[position].add(cue)
        self._present = set().union(*self._cues)

    def quote(self, span: Span) -> str:
        return " ".join(word.text for word in self.words[span.start : span.end])

    def has(self, *cues: str) -> bool:
        return not self._present.isdisjoint(cues)

    def is_at(self, position: int, *cues: str) -> bool:
        return 0 <= position < len(self.words) and not self._cues[position].isdisjoint(cues)

    def is_only(self, *cues: str) -> bool:
        return all(not found.isdisjoint(cues) for found in self._cues)

    def positions(self, *cues: str) -> Iterator[int]:
        return (at for at, found in enumerate(self._cues) if not found.isdisjoint(cues))

    def opens_clause(self, position: int) -> bool:
        return position == 0 or self._clauses[position - 1] != self._clauses[position]

    def uncued(self) -> list[Word]:
        """The words that may name a subject."""
        pairs = zip(self.words, self._cues, strict=True)
        return [
            word for word, found in pairs if word.is_content and found <= {"plain", "unrelated"}
        ]

    def _near(self, position: int, reach: int) -> Iterator[int]:
        around = range(max(0, position - reach), min(len(self.words), position + reach + 1))
        return (at for at in around if self._clauses[at] == self._clauses[position])

    def is_negated(self, position: int) -> bool:
        """English negates before the verb; Georgian and Russian do so after it as well."""
        return any(
            self.is_at(at, "negation") and (at < position or self.language != "en")
            for at in self._near(position, _NEGATION_REACH)
        )

    @property
    def is_pleasantry(self) -> bool:
        return self.has("greeting", "thanks") and self.is_only(
            "greeting", "thanks", "filler", "assent", "negation"
        )

    @property
    def asks_for_a_person(self) -> bool:
        if self.has("person") and self.is_only("person", "filler", "greeting", "help"):
            return True
        return any(
            (self.is_at(at, "handoff") or self._is_contacted(at)) and not self._is_declined(at)
            for at in self.positions("handoff", "person", "anybody")
        )

    def _is_contacted(self, person: int) -> bool:
        return any(
            self.is_at(verb, "contact")
            and all(
                self.words[between].is_stop or self._cues[between]
                for between in range(min(verb, person) + 1, max(verb, person))
            )
            # "Can someone call the courier" asks for nobody, but "a person to talk to" does.
            and (verb < person or self.language != "en" or self._is_stranded(verb + 1))
            for verb in self._near(person, _CONTACT_REACH)
        )

    def _is_stranded(self, position: int) -> bool:
        """Whether "to" or "with" stands here without an object."""
        after = [word.text for word in self.words[position : position + 2]]
        ends = len(after) < 2 or self.opens_clause(position + 1) or after[1] in _AFTER_A_PREPOSITION
        return after[:1] in (["to"], ["with"]) and ends

    def _is_declined(self, person: int) -> bool:
        """ "I don't need an operator", but not "I can't reach an operator"."""
        return any(
            self.is_at(at, "negation")
            and not self.is_at(at, "inability")
            and (at < person or self.language != "en")
            for at in self._near(person, _NEGATION_REACH + 2)
        )

    @property
    def asks_the_way(self) -> bool:
        if self.has("screen"):
            return self.has("navigation", "where")
        # "Where can I find my invoices", but not "where can I find a pharmacy".
        return not self.has_number and any(
            self.is_at(at + 1, "mine") for at in self.positions("navigation")
        )


def readings(text: str, message: Message) -> list[Message]:
    if message.language in (None, "other") and len(text) <= _SHORT_MESSAGE:
        # One word is too little to tell its language by, and enough to greet with.
        return [message, Message(text, "ka-Latn"), Message(text, "ru-Latn")]
    return [message]
