"""Accounts for every word of an answer, as a word of consent or as a proposal's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tether.actions.consent_words import ORDINALS, PHRASES, Kind
from tether.language.phrases import lowered, phrase
from tether.language.words import stem, words
from tether.routing.message import Message
from tether.routing.phrases import Span
from tether.routing.vocabulary import subject_words

_POSITION = re.compile(r"#?([1-9])(?!\w|[.:/-]\d)")
_WORDS = (re.compile(r"[^\W\d]+ [^\W\d]+(?![\w'])"), re.compile(r"[^\W\d]+(?![\w'])"))
_ID_NAMES = {"id", "ids", "number", "code", "reference", "ref", "sku"}
_MONEY_NAMES = {"amount", "total", "price", "sum"}

# Wherever one of these stands in a name it is the verb: `cancel_refund` refunds nothing.
CANCELS = {"cancel", "stop", "abort", "terminate", "void", "revoke", "unsubscribe", "cancellation"}
_RULING_VERBS = (CANCELS | {"delete", "remove", "reject", "decline", "reverse"}, {"refund"})
# After these the thing is the action too: `create_booking` books.
_LIGHT_VERBS = {"create", "make", "request", "issue", "place", "submit", "start", "process"}
# The bridge leads from these to a verb's tools, but they turn it round, put it off or report it.
_NOT_AN_ORDER = phrase(
    r"un\w+|abort|revoke|revert|reverse|pause|on hold|postpone|paid|chargeback",
    r"განბლოკ\w*|გან\w{1,3}ბლოკ\w*|გადადება|раз\w+|отпис\w+|отка\w+|\w+(?:ил|ал|ул)(?:а|и)?",
)
# "Закажите" and "დაჯავშნეთ" share a root with the thing, and ask for a new one.
_VERB_ENDING = phrase(r"\w+(?:те|ть|[au][yj]|(?:а|у)\u0439|жи|лати|рни|ეთ|ოთ|ნე|თე|დე)")
_BEFORE_A_NOUN = re.compile(r"\b(?:the|my|this|that|both|all|first|second|third|last) $")
_BEFORE_A_REPORT = re.compile(r"\b(?:i|we|you) $")


@dataclass(frozen=True)
class Proposal:
    """An action that the previous answer showed, numbered from 1 in this order."""

    tool: str
    arguments: Mapping[str, object]


class Token(NamedTuple):
    kind: Kind
    text: str
    owners: frozenset[int] = frozenset()
    """The indexes of the proposals that it may stand for."""


def read(text: str, proposals: Sequence[Proposal]) -> list[Token] | None:
    """None if any word is left over."""
    said = re.sub(r"[^\S\n]+", " ", lowered(text)).strip()
    tokens: list[Token] = []
    at = 0
    while at < len(said):
        found = [*_common(said, at, len(proposals)), *_values(said, at, proposals)]
        found = found or [*_names(said, at, proposals, tokens)]
        if not found:
            return None
        longest = max(found, key=lambda token: len(token.text))
        rivals = [token for token in found if token.text == longest.text]
        if longest.kind is Kind.STOP:
            # "Cancel" has owners where it is a proposal's verb.
            rivals += _names(said, at, proposals, tokens)
        # The position 2 is not the quantity 2, but it may be mistaken for the id 2.
        elif longest.kind is Kind.POSITION and len(proposals) > 1:
            rivals = [token for token in rivals if token.kind is not Kind.VALUE]
        elif longest.kind is Kind.POSITION and longest.text.isdigit() and said != "1":
            longest = rivals[-1]
        tokens.append(longest._replace(owners=frozenset().union(*(t.owners for t in rivals))))
        at += len(longest.text)
        at += said.startswith(" ", at)
    return tokens


def _common(said: str, at: int, count: int) -> Iterator[Token]:
    for kind, pattern in PHRASES.items():
        if match := pattern.match(said, at):
            yield Token(kind, match[0])
    indexes = range(count)
    for index, pattern in ORDINALS.items():
        if match := pattern.match(said, at):
            yield Token(Kind.POSITION, match[0], frozenset(indexes[index:][:1]))
    if match := _POSITION.match(said, at):
        yield Token(Kind.POSITION, match[0], frozenset(indexes[int(match[1]) - 1 :][:1]))


def _values(said: str, at: int, proposals: Sequence[Proposal]) -> Iterator[Token]:
    for index, proposal in enumerate(proposals):
        for name, value in _spellings("", proposal.arguments):
            named = set(words(name))
            is_money = named & _MONEY_NAMES and "currency" not in proposal.arguments
            sign = "[$€£₾₽]?" if is_money else "(?:[#№] ?)?"
            # A Georgian case ending follows a hyphen.
            pattern = rf"{sign}{re.escape(value)}(?:-(?:ის|ს|ზე|is|s|ze))?(?!\w|[.:/-]\w)"
            if match := re.compile(pattern).match(said, at):
                kind = Kind.ID if named & _ID_NAMES else Kind.VALUE
                yield Token(kind, match[0], frozenset({index}))


def _spellings(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _spellings(str(key), each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _spellings(name, each)
    elif isinstance(value, float):
        yield from ((name, text) for text in (str(value).removesuffix(".0"), f"{value:.2f}"))
    elif isinstance(value, str | int) and not isinstance(value, bool):
        text = lowered(str(value)).strip().lstrip("#")
        # A model wrote the value, so free text in it must not excuse a "no" or an "if".
        is_prose = " " in text and not any(map(str.isdigit, text))
        if text and not is_prose and not _doubts(text):
            yield name, text


def _doubts(text: str) -> bool:
    return Message(text, None).has("negation", "hedge", "inquiry")


def _names(
    said: str, at: int, proposals: Sequence[Proposal], before: Sequence[Token]
) -> Iterator[Token]:
    """The next word or two, as the verb or the noun of some proposals' tools."""
    for match in filter(None, (pattern.match(said, at) for pattern in _WORDS)):
        text, senses = match[0], _senses(match[0])
        for index, proposal in enumerate(proposals):
            name = subject_words(proposal.tool)
            verbs = verbs_of(proposal.tool)
            if not senses.isdisjoint(map(stem, verbs)):
                is_report = text.endswith("ed") and _BEFORE_A_REPORT.search(said, 0, at)
                if text in verbs or not (is_report or _NOT_AN_ORDER.fullmatch(text)):
                    yield Token(Kind.VERB, text, frozenset({index}))
            elif not senses.isdisjoint(map(stem, name)) and _is_noun(match, name, before):
                is_plural = text not in name and ("list" in senses or text[:-1] in name)
                if len(proposals) > 1 or not is_plural:
                    yield Token(Kind.NOUN, text, frozenset({index}))


def verbs_of(tool: str) -> set[str]:
    name = subject_words(tool)
    for ruling in _RULING_VERBS:
        if found := ruling.intersection(name):
            return found
    # A plural in front is the tool's group, as in `bookings_move`.
    name = name[1:] if name[1:] and re.search("[^s]s$", name[0]) else name
    return set(name if _LIGHT_VERBS.intersection(name[:1]) else name[:1])


def _senses(text: str) -> set[str]:
    """The stems that the whole text may stand for. It is too short to tell its language by."""
    readings = [Message(text, language) for language in (None, "ka-Latn", "ru-Latn")]
    if any(reading.has("negation", "hedge", "inquiry") for reading in readings):
        return set()
    whole = Span(0, len(text.split()))
    return {stem(text)}.union(*(reading.senses.get(whole, ()) for reading in readings))


def _is_noun(match: re.Match[str], name: list[str], before: Sequence[Token]) -> bool:
    """ "Yes, order it" and "yes, book it" do not agree to cancel an order or a booking."""
    text, said = match[0], match.string
    if _BEFORE_A_NOUN.search(said, 0, match.start()):
        return True
    if text in name or (Message(text, None).senses and text.isascii()):
        follows_verb = bool(before) and before[-1].kind in (Kind.VERB, Kind.STOP)
        is_numbered = re.match(r" (?:number |#)?\w*\d", said[match.end() :])
        return follows_verb or bool(is_numbered and text in name and text != "refund")
    return not _VERB_ENDING.fullmatch(text)
