"""One measure for a tool and a section alike: how much of a message its words account for."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from tether.knowledge import terms
from tether.knowledge.sections import Section
from tether.language.detection import detect
from tether.routing.message import Message, meanings
from tether.routing.vocabulary import COMMON_WORDS
from tether.tools.labels import label
from tether.tools.tool import Tool

# How well a word is accounted for, by where the subject has it and how.
NAMED, SAID = 1.0, 0.75
SPELLED, INFLECTED, ALIKE = 1.0, 0.9, 0.75
ACCOUNTED = 0.35
# The weight of a word that any text may hold, and of one that no subject has, such as a town.
VAGUE, UNKNOWN = 0.3, 0.5
# These say what kind of message it is, and nothing of its subject.
_MANNER = (
    *("greeting", "thanks", "filler", "assent", "negation", "help", "hedge", "request"),
    *("inquiry", "asking", "permission", "policy", "reference", "continuation", "mine"),
)
# "Do you have…" asks for goods, and is no question for a policy that happens to speak of them.
_GOODS = frozenset(meanings("merchandise", "en"))
PRICE = frozenset(meanings("price", "en"))
_ROW_OF_FIGURES = re.compile(r" \| ([^|\n]{1,120}: )?\d[\d., ]*($| \|)", re.MULTILINE)
# A row with a sum of money answers "how much?", whatever its columns are called.
_PRICED_ROW = re.compile(
    r" \| [^|\n]{0,120}?([$€₾₽£] ?\d|\d ?([$€₾₽£]|(gel|lari|usd|eur|rub|gbp)\b|ლარ|лари|руб))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Term:
    """A word of a message, or a phrase with one meaning."""

    text: str
    readings: terms.Word
    senses: frozenset[str]
    is_specific: bool


def terms_of(message: Message) -> list[Term]:
    words = message.words
    telling = [word.is_content and not message.is_at(at, *_MANNER) for at, word in enumerate(words)]
    senses: list[set[str]] = [set() for _ in words]
    for span, meant in message.senses.items():
        is_lone_grammar = span.end - span.start == 1 and words[span.start].is_stop
        if not is_lone_grammar or message.is_at(span.start, "where", "inquiry"):
            for at in [at for at in range(*span) if telling[at]] or [span.start]:
                senses[at] |= meant
    found = {}
    for word, tells, meant in zip(words, telling, senses, strict=True):
        readings = terms.of_word(word.text, message.language) if tells else ()
        is_plain = not tells or word.stems & COMMON_WORDS or terms.is_vague(readings)
        if tells or meant:
            is_specific = not (is_plain and meant <= COMMON_WORDS)
            found[word.text] = Term(word.text, readings, frozenset(meant), is_specific)
    return list(found.values())


@dataclass(frozen=True)
class Words:
    spelled: frozenset[str]
    held: frozenset[int]
    senses: frozenset[str]

    def account_for(self, term: Term) -> float:
        if any(reading.is_among(self.held) for reading in term.readings):
            return SPELLED if term.text in self.spelled else INFLECTED
        # "Delivery" can mean an order, but seldom does.
        return ALIKE * math.sqrt(len(term.senses & self.senses) / (len(term.senses) or 1))


@lru_cache(2_048)
def words_of(text: str, but: frozenset[str] = frozenset()) -> Words:
    message = Message(text, detect(text))
    senses = frozenset().union(*(term.senses for term in terms_of(message))) - but
    return Words(frozenset(word.text for word in message.words), terms.held_by(text), senses)


@dataclass(frozen=True)
class Subject:
    name: Words  # What it is called.
    body: Words

    @classmethod
    def of_section(cls, section: Section) -> Self:
        body = f"{section.title}\n{section.text}"
        if _PRICED_ROW.search(section.text):
            body += "\nprice"
        return cls(words_of(section.heading, _GOODS), words_of(body, _GOODS))

    @classmethod
    def of_tool(cls, tool: Tool, lexicon: Mapping[str, Sequence[str]], found: str = "") -> Self:
        titles = [labels.title or "" for labels in tool.labels.values()]
        name = [label(tool.name), label(tool.domain), *titles, *lexicon.get(tool.domain, ()), found]
        fields = [*tool.open_parameters.get("properties", {}), *(tool.direct or ())]
        # Any read of one thing answers "where is it?" and "what is its status?".
        is_of_one = tool.kind == "read" and tool.open_parameters.get("required")
        body = [tool.description, *map(label, fields), "status" if is_of_one else ""]
        return cls(words_of(", ".join(name)), words_of(", ".join(body)))

    def accounts_for(self, term: Term) -> float:
        return max(NAMED * self.name.account_for(term), SAID * self.body.account_for(term))


def has_figures(section: Section) -> bool:
    """In a row, and with no unit."""
    return bool(_ROW_OF_FIGURES.search(section.text))


def fits(said: Sequence[Term], subjects: Sequence[Subject]) -> list[float]:
    """From 0 to 1 for each subject."""
    columns = [[subject.accounts_for(term) for subject in subjects] for term in said]
    weights = list(map(_weight, said, columns))
    return [
        sum(weight * column[at] for weight, column in zip(weights, columns, strict=True))
        / (sum(weights) or 1)
        for at in range(len(subjects))
    ]


def _weight(term: Term, column: list[float]) -> float:
    """A word that many subjects have tells little."""
    rarity = 1 / (1 + sum(column) / max(len(column), 8)) ** 2 if any(column) else UNKNOWN
    return rarity * (1 if term.is_specific else VAGUE)
