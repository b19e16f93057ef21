"""The words of a catalog and a lexicon, and what each is worth to each tool and domain."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tether.language.words import STOP_WORDS, stem, words
from tether.routing.phrases import Phrases
from tether.routing.reading import stems_of
from tether.tools.tool import Tool

# What a word is worth, by where the tenant has it.
KEYWORD, DOMAIN, NAME, DESCRIPTION, PARAMETER = 1.5, 1.2, 1.0, 0.6, 0.3
# The share of its worth that a common word keeps: usually, and in a name of common words alone.
_COMMON, _ONLY_COMMON = 0.3, 0.6
_SCHEMA_DEPTH = 4
# A slip in a shorter word too often makes another word.
_SHORTEST_RESPELLED, _LONG_WORD = 5, 7
_VOWELS = frozenset("aeiou")

# Found in catalogs and messages on any subject. They order tools, but say little about scope.
COMMON_WORDS = frozenset(
    stem(word)
    for word in """
    able accept access add allow amount answer ask available back bad based best better big bring
    call certain change check choice choose city close come common condition correct country create
    current data date day default delete detail different display early edit end enter example fetch
    fill find first follow format free full function general get give given go good got great happen
    help high hour id include info information input item keep kind know large last late later
    latest least leave less like list little local location long look lookup lot low make manage
    method minute modify month move name near need new next now number old older oldest one open
    option optional part particular people per perform person place point possible provide put query
    ready receive recent remove request require result retrieve right run say search second see
    select send set share show small sort specific specify start state stop string support
    sure system take tell thing think three time today tomorrow tonight tool total try turn two type
    unique update use user value view want way week well wish work world wrong year yesterday
    """.split()  # noqa: SIM905
)


class Entry(NamedTuple):
    """What one stem adds to the score of each tool, and to the evidence for each domain."""

    tools: dict[str, float]
    domains: dict[str, float]


class Vocabulary:
    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self.domain_of = {tool.name: tool.domain for tool in tools}
        self.described = {tool.domain for tool in tools if tool.description}
        self.takes_values = {t.domain for t in tools if t.open_parameters.get("properties")}
        self.takes_numbers = any(map(_takes_a_number, tools))
        self.keywords = Phrases[str]()
        self.name_pairs = Phrases[str]()
        """Neighbouring words of a tool's name, such as "top up"."""
        self._worth = {tool.name: _worth_of_stems(tool) for tool in tools}
        self.entries = self._entries(tools, lexicon)
        for tool in tools:
            for pair in pairwise(words(tool.name)):
                if all(word.isalpha() for word in pair) and pair[0] not in STOP_WORDS:
                    self.name_pairs.add(map(stems_of, pair), tool.name)
        for domain, keywords in lexicon.items():
            for keyword in keywords:
                self.keywords.add(map(stems_of, words(keyword)), domain)
        names = {word for tool in tools for word in subject_words(f"{tool.name} {tool.domain}")}
        self._slips = {slip: word for word in sorted(names) for slip in _slips(word)}

    def worth(self, tool: str, stems: Iterable[str]) -> float:
        """The most that any of these stems is worth to the tool."""
        return max((self._worth[tool].get(key, 0) for key in stems), default=0)

    def respelled(self, token: str) -> str:
        """The word of a name that the token is a slip of the finger for, or else the token."""
        word = self._slips.get(typed := token.lower())
        return (
            word if word and stem(typed) not in self.entries and typed not in STOP_WORDS else token
        )

    def _entries(self, tools: Sequence[Tool], domains: Iterable[str]) -> dict[str, Entry]:
        entries: defaultdict[str, Entry] = defaultdict(lambda: Entry({}, {}))
        spread = Counter(key for worths in self._worth.values() for key in worths)
        weight = {
            key: math.log(2 + len(tools) / count) / (2 if key in COMMON_WORDS else 1)
            for key, count in spread.items()
        }
        in_names = _name_shares(tools)
        for tool in tools:
            # A word counts for more in a short name than in a long one.
            brevity = 1 / math.sqrt(len(subject_words(tool.name)) or 1)
            for key, worth in self._worth[tool.name].items():
                entry = entries[key]
                entry.tools[tool.name] = worth * weight[key] * brevity
                evidence = worth * _COMMON if key in COMMON_WORDS else min(worth, DESCRIPTION)
                named = NAME * in_names.get((key, tool.domain), 0)
                entry.domains[tool.domain] = max(evidence, named, entry.domains.get(tool.domain, 0))
        for domain in {*self.domain_of.values(), *domains}:
            for key in _stems(domain):
                evidence = DOMAIN * (_COMMON if key in COMMON_WORDS else 1)
                entries[key].domains[domain] = max(evidence, entries[key].domains.get(domain, 0))
        return dict(entries)


def subject_words(text: str) -> list[str]:
    return [w for w in words(text) if len(w) > 1 and w not in STOP_WORDS and not w.isdigit()]


def _stems(text: str) -> set[str]:
    return {key for word in subject_words(text) for key in stems_of(word)}


def _worth_of_stems(tool: Tool) -> dict[str, float]:
    fields = (
        (" ".join(_schema_texts(tool.open_parameters)), PARAMETER),
        (tool.description, DESCRIPTION),
        (f"{tool.name} {tool.domain}", NAME),
    )
    return {key: worth for text, worth in fields for key in _stems(text)}


def _schema_texts(schema: Any, depth: int = _SCHEMA_DEPTH) -> Iterator[str]:
    if not isinstance(schema, dict) or not depth:
        return
    listed = [schema.get("title"), schema.get("description"), *schema.get("enum", ())]
    yield from (text for text in listed if isinstance(text, str))
    for name, child in schema.get("properties", {}).items():
        yield name
        yield from _schema_texts(child, depth - 1)
    branches = (branch for key in ("anyOf", "oneOf", "allOf") for branch in schema.get(key, ()))
    defined = schema["$defs"].values() if isinstance(schema.get("$defs"), dict) else ()
    for child in (schema.get("items"), *branches, *defined):
        yield from _schema_texts(child, depth - 1)


def _takes_a_number(tool: Tool) -> bool:
    declared = tool.open_parameters.get("properties", {}).values()
    return any(isinstance(p, dict) and p.get("type") in ("integer", "number") for p in declared)


def _name_shares(tools: Sequence[Tool]) -> dict[tuple[str, str], float]:
    """How far a stem names a domain's tools: wholly in `get_invoice`, less in `gift_card_terms`."""
    parts: defaultdict[tuple[str, str], float] = defaultdict(float)
    heads = {}
    for tool in tools:
        name = [stem(word) for word in subject_words(tool.name)]
        rare = [key for key in name if key not in COMMON_WORDS]
        for key in rare:
            parts[key, tool.domain] += 1 / len(rare)
        if name and not rare:
            heads[name[-1], tool.domain] = _ONLY_COMMON
    return {place: math.sqrt(min(share, 1)) for place, share in parts.items()} | heads


def _slips(word: str) -> Iterator[str]:
    """The word with one letter after the first left out, doubled or swapped with the next."""
    if len(word) >= _SHORTEST_RESPELLED:
        for at in range(1, len(word)):
            start, letter, rest = word[:at], word[at], word[at + 1 :]
            yield start + letter * 2 + rest
            if rest:
                yield start + rest[0] + letter + rest[1:]
            # Without a letter, "stock" is "sock". It is safe to lose a lone vowel: "ordr".
            is_lone_vowel = letter in _VOWELS and _VOWELS.isdisjoint(start[-1] + rest[:1])
            if rest and (is_lone_vowel or len(word) >= _LONG_WORD):
                yield start + rest
