"""The words of a catalog and a lexicon, and how well a message matches each tool and domain."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from tether.language.words import STOP_WORDS, stem, words
from tether.routing.message import Message
from tether.routing.phrases import Phrases
from tether.routing.reading import stems_of
from tether.tools.tool import Tool

# What a word is worth by where the catalog has it. A total of IN_SCOPE makes a question.
KEYWORD, NAME, DESCRIPTION, PARAMETER = 1.5, 1.0, 0.6, 0.3
IN_SCOPE = 0.55
# Its share of that worth when it is reached through the bridge, or is one of the common words.
BRIDGED, COMMON = 0.75, 0.3
_SCHEMA_DEPTH = 4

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
    select send set share show small sort specific specify start state status stop string support
    sure system take tell thing think three time today tomorrow tonight tool total try turn two type
    unique update use user value view want way week well wish work world wrong year yesterday
    """.split()  # noqa: SIM905
)


class _Entry(NamedTuple):
    """What one stem is worth to each tool and domain that has it."""

    tools: dict[str, float]
    domains: dict[str, float]


@dataclass
class Match:
    tools: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    domains: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    evidence: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """For each domain, how surely the message is about it at all."""
    words: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    keyworded: set[str] = field(default_factory=set)
    """The domains that the lexicon matched."""

    @property
    def is_in_scope(self) -> bool:
        return max(self.evidence.values(), default=0) >= IN_SCOPE


def subject_words(text: str) -> list[str]:
    return [w for w in words(text) if len(w) > 1 and w not in STOP_WORDS and not w.isdigit()]


def _schema_texts(schema: Any, depth: int = _SCHEMA_DEPTH) -> Iterator[str]:
    if not isinstance(schema, dict) or not depth:
        return
    listed = [schema.get("title"), schema.get("description"), *schema.get("enum", ())]
    yield from (text for text in listed if isinstance(text, str))
    yield from _schema_texts(schema.get("items"), depth - 1)
    for name, child in schema.get("properties", {}).items():
        yield name
        yield from _schema_texts(child, depth - 1)


def _worth_of_stems(tool: Tool) -> dict[str, float]:
    fields = (
        (" ".join(_schema_texts(tool.open_parameters)), PARAMETER),
        (tool.description, DESCRIPTION),
        (f"{tool.name} {tool.domain}", NAME),
    )
    return {
        key: worth for text, worth in fields for w in subject_words(text) for key in stems_of(w)
    }


class Vocabulary:
    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self._entries: dict[str, _Entry] = {}
        self._keywords = Phrases[str]()
        self._name_pairs = Phrases[str]()
        self._domain_of = {tool.name: tool.domain for tool in tools}
        for tool in tools:
            for key, worth in _worth_of_stems(tool).items():
                entry = self._entries.setdefault(key, _Entry({}, {}))
                entry.tools[tool.name] = worth
                entry.domains[tool.domain] = max(worth, entry.domains.get(tool.domain, 0))
            for pair in pairwise(words(tool.name)):
                if all(word.isalpha() for word in pair) and not STOP_WORDS.issuperset(pair):
                    self._name_pairs.add(map(stems_of, pair), tool.name)
        for domain, keywords in lexicon.items():
            for key in (key for word in subject_words(domain) for key in stems_of(word)):
                self._entries.setdefault(key, _Entry({}, {})).domains[domain] = NAME
            for keyword in keywords:
                self._keywords.add(map(stems_of, words(keyword)), domain)

    def match(self, message: Message) -> Match:
        match = Match()
        for said, (shares, is_content) in _meanings(message).items():
            self._weigh(match, said, shares, is_content)
        pairs = {(message.quote(span), tool) for span, tool in self._name_pairs.find(message.words)}
        for _, tool in pairs:
            match.tools[tool] += DESCRIPTION
        for domain in {self._domain_of[tool] for _, tool in pairs}:
            match.evidence[domain] += PARAMETER
        for span, domain in self._keywords.find(message.words):
            if (said := message.quote(span)) not in match.words[domain] or (
                domain not in match.keyworded
            ):
                match.domains[domain] += KEYWORD * (span.end - span.start)
                match.evidence[domain] += KEYWORD
                match.words[domain][said] = None
                match.keyworded.add(domain)
        return match

    def _weigh(self, match: Match, said: str, shares: dict[str, float], is_content: bool) -> None:
        """Counts one word or phrase once for each tool and domain, in its best meaning."""
        tools: dict[str, float] = {}
        domains: dict[str, float] = {}
        for key, share in shares.items():
            if (entry := self._entries.get(key)) is None:
                continue
            is_common = key in COMMON_WORDS
            rarity = math.log(2 + len(self._domain_of) / max(len(entry.tools), 1))
            scale = share * rarity * (0.5 if is_common else 1)
            for tool, worth in entry.tools.items():
                if worth * scale > tools.get(tool, 0):
                    tools[tool] = worth * scale
            scale = share * (COMMON if is_common else 1)
            for domain, worth in entry.domains.items():
                if worth * scale > domains.get(domain, 0):
                    domains[domain] = worth * scale
        for tool, score in tools.items():
            match.tools[tool] += score
        for domain, score in domains.items():
            if is_content:
                match.domains[domain] += score
                match.evidence[domain] += score
                match.words[domain][said] = None

    def worth(self, tool: str, stems: set[str] | frozenset[str]) -> float:
        """The most that any of these stems is worth to the tool."""
        entries = (self._entries[key] for key in stems if key in self._entries)
        return max((entry.tools.get(tool, 0) for entry in entries), default=0)


def _meanings(message: Message) -> dict[str, tuple[dict[str, float], bool]]:
    """For each distinct word and phrase: its stems with their shares, and if it has a subject."""
    meanings: dict[str, tuple[dict[str, float], bool]] = {}
    for span, senses in message.senses.items():
        is_content = span.end - span.start > 1 or message.words[span.start].is_content
        meanings[message.quote(span)] = (dict.fromkeys(senses, BRIDGED), is_content)
    for word in message.words:
        if word.is_content:
            meanings.setdefault(word.text, ({}, True))[0].update(dict.fromkeys(word.stems, 1.0))
    return meanings
