"""Reads a tool's arguments from what the customer wrote, by the tool's JSON schema alone.

A write is staged from these, so whatever can be read in two ways is reported as missing.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from tether.direct.parameters import Parameter, parameters
from tether.direct.values import Value, values
from tether.language.detection import detect
from tether.language.words import is_stop_word, stem, words
from tether.routing.message import meanings
from tether.tools.schemas import problems

# A message with more is a pasted list or log, in which nothing is certain.
MOST_VALUES = 12
_LONGEST_PHRASE = 8
# "My other order" is not the one that an earlier message named.
_OTHER = frozenset(map(stem, ["other", "another", "different", "другой", "სხვა", "sxva", "skhva"]))

# A parameter that a message speaks of, but not so that it can be read, is None.
Found = dict[Parameter, Any]


@dataclass(frozen=True)
class Reading:
    arguments: dict[str, Any]
    missing: list[str]
    """What is required and was not said, and what was said but is in doubt."""


def read_arguments(
    schema: dict[str, Any], texts: Sequence[str], *, known: Callable[[str], bool] | None = None
) -> Reading:
    """`texts` are the messages of one request, newest first: a later one corrects an earlier.

    `known` tells the words that ask for the tool from those that may be passed to it.
    """
    wanted = parameters(schema)
    found: Found = {p: p.choices[0] for p in wanted if p.is_required and len(p.choices) == 1}
    asks = cache(known or (lambda word: False))
    for number, text in enumerate(reversed(texts)):
        unfilled = [p for p in wanted if p.is_required and found.get(p) is None]
        found |= _Text(text, asks).read(wanted, unfilled, is_reply=bool(number and known))

    arguments = {p.name: found[p] for p in wanted if found.get(p) is not None}
    missing = [p.name for p in wanted if p.name not in arguments and (p.is_required or p in found)]
    if not missing and problems(schema, arguments):
        # A rule across parameters is broken, such as "one of these two is required".
        missing = [p.name for p in wanted if p.name not in arguments] or list(arguments)
    return Reading({name: arguments[name] for name in arguments if name not in missing}, missing)


class _Text:
    def __init__(self, text: str, asks: Callable[[str], bool]) -> None:
        self._text = text.strip()
        self._asks = asks
        self._language = detect(text)
        self._all = values(text)
        self._words = [value for value in self._all if value.kind == "word"]
        # In a message typed in capitals, capitals do not mark a code.
        is_shouted = len(self._words) > 1 and not any(map(str.islower, text))
        self._values = [
            value
            for value in self._all
            if value.kind != "word"
            or (value.text.isupper() and not is_shouted and self._is_subject(value))
        ]

    def read(self, wanted: list[Parameter], unfilled: list[Parameter], *, is_reply: bool) -> Found:
        found: Found = {}
        if any(stem(word.text.lower()) in _OTHER for word in self._words):
            found |= {p: None for p in wanted if p.takes == "identifier" and p.is_required}
        if len(self._values) > MOST_VALUES:
            return {p: None for p in wanted if p.is_required}
        spelled, spent = self._spelled(wanted, unfilled)
        found |= spelled
        for parameter in wanted:
            if parameter.takes == "choice" and (named := self._chosen(parameter)):
                choices = [choice for choice, _ in named]
                is_clear = len(set(map(str, choices))) == 1 and not named[0][1][0].is_negated()
                found[parameter] = choices[0] if is_clear else None
                spent |= {value for _, said in named for value in said}
        searches = [p for p in wanted if p.takes == "search"]
        if len(searches) == 1 and (phrase := self._search_phrase(spent)):
            found[searches[0]] = phrase if searches[0].accepts(phrase) else None
        if is_reply and [p.takes for p in unfilled] == ["text"] and self._is_answer(spent):
            return {unfilled[0]: self._text if unfilled[0].accepts(self._text) else None}
        return found

    def _spelled(
        self, wanted: list[Parameter], unfilled: list[Parameter]
    ) -> tuple[Found, set[Value]]:
        """Gives out numbers, codes, dates and quotations, and says which of them were taken."""
        claims = {value: self._claims(value, wanted) for value in self._values}
        named = {p for takers, is_named in claims.values() if is_named for p in takers}
        readings: defaultdict[Parameter, list[Any]] = defaultdict(list)
        for value, (takers, is_named) in claims.items():
            if not is_named:
                takers = [p for p in takers if p not in named] or takers
                takers = [p for p in takers if p in unfilled] or takers
            takers = [p for p in takers if p.read(value) is not None] or takers
            for parameter in takers:
                is_clear = len(takers) == 1 and not value.is_negated(is_named=is_named)
                readings[parameter].append(parameter.read(value) if is_clear else None)
        found = {p: read[0] if len(set(read)) == 1 else None for p, read in readings.items()}
        # A number that nothing takes may be a mistyped correction, so older ones no longer hold.
        if any(v.kind in ("number", "code") and not (v.unit or claims[v][0]) for v in claims):
            coded = (p for p in wanted if p.is_required and p.takes in ("identifier", "shape"))
            found = dict.fromkeys(p for p in coded if not found) | found
        return found, {value for value, (takers, _) in claims.items() if takers}

    def _claims(self, value: Value, wanted: list[Parameter]) -> tuple[list[Parameter], bool]:
        """The parameters that a value may be meant for, and whether a word beside it says so."""
        is_alone = not any(map(self._is_subject, self._words)) and not value.after
        before = set().union(*(meanings(word, self._language) for word in value.before))
        after = meanings(value.after, self._language)
        # "Order 1042" names an identifier; "2 orders" does not, while "2 guests" names a number.
        for neighbours, takers in (
            (after, [p for p in wanted if p.takes == "number"]),
            (before, wanted),
        ):
            shared = {
                p: len(p.labels & neighbours)
                for p in takers
                if p.labels & neighbours and p.may_mean(value, is_named=True, is_alone=is_alone)
            }
            if shared:
                return [p for p in shared if shared[p] == max(shared.values())], True
        return [p for p in wanted if p.may_mean(value, is_named=False, is_alone=is_alone)], False

    def _chosen(self, parameter: Parameter) -> list[tuple[Any, list[Value]]]:
        """Each of a parameter's choices that the message names, with the words that name it."""
        said = [(stem(word), value) for value in self._all for word in words(value.text)]
        places = defaultdict(list)
        for at, (key, _) in enumerate(said):
            places[key].append(at)
        spans = {}
        for choice in parameter.choices:
            spelled = words(str(choice))
            keys = list(map(stem, spelled))
            for at in places[keys[0]] if keys else ():
                run = said[at : at + len(keys)]
                # The choice "US" or "on" is not meant by every "us" and "on".
                is_meant = not all(map(is_stop_word, spelled)) or len(said) == len(keys)
                if [key for key, _ in run] == keys and (is_meant or run[0][1] in self._values):
                    spans[at, at + len(keys), str(choice)] = (choice, [v for _, v in run])
        # "Extra large" does not name "large" as well.
        named, covered = [], (0, 0)
        for start, end, key in sorted(spans, key=lambda span: (span[0], -span[1])):
            if end > covered[1] or (start, end) == covered:
                named.append(spans[start, end, key])
                covered = (start, end)
        return named

    def _search_phrase(self, spent: set[Value]) -> str:
        left = [value for value in self._all if value not in spent]
        quoted = [value for value in left if value.kind == "quotation"]
        subject = quoted or [v for v in left if v.kind != "word" or self._is_subject(v)]
        return " ".join(value.text for value in subject[:_LONGEST_PHRASE])

    def _is_answer(self, spent: set[Value]) -> bool:
        """Whether the whole message is one value, as "Nino Beridze" is when a name was asked."""
        return (
            0 < len(self._all) <= _LONGEST_PHRASE
            and "?" not in self._text
            and all(map(self._is_subject, self._words))
            and (not spent or len(spent) < len(self._all))
        )

    def _is_subject(self, word: Value) -> bool:
        plain = word.text.replace("’", "'")
        return not is_stop_word(plain, self._language) and not self._asks(plain)
