"""Finds words and phrases in a message, and reads the lists of them that ship with Tether."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Generic, NamedTuple, TypeVar

from tether.routing.reading import LONGEST_BEGINNING, Word, spellings_of, stems_of

Meaning = TypeVar("Meaning")

# What stands between a Georgian verb's preverb and its root.
_VERB_MARKERS = ["", *"ვ ა ვა ი ვი უ ვუ ე ვე მი მა მე გი გა გე გვი გვა გვე".split()]  # noqa: SIM905
# A shorter beginning would match unrelated words once its letters are folded.
_SHORTEST_VERB = 5


class Span(NamedTuple):
    start: int
    end: int


class Phrases(Generic[Meaning]):
    """A trie of phrases, in which each word is known by several keys."""

    __slots__ = ("_by_key", "_by_word", "_meanings")

    def __init__(self) -> None:
        self._by_word: dict[frozenset[str], Phrases[Meaning]] = {}
        self._by_key: dict[str, list[Phrases[Meaning]]] = {}
        self._meanings: dict[Meaning, None] = {}

    def add(self, phrase: Iterable[frozenset[str]], meaning: Meaning) -> None:
        node = self
        for keys in phrase:
            if keys not in node._by_word:
                node._by_word[keys] = Phrases()
                for key in keys:
                    node._by_key.setdefault(key, []).append(node._by_word[keys])
            node = node._by_word[keys]
        node._meanings[meaning] = None

    def find(self, words: Sequence[Word]) -> Iterator[tuple[Span, Meaning]]:
        """Every occurrence of every phrase, by where it starts and then shortest first."""
        for start in range(len(words)):
            if self._by_key.keys().isdisjoint(words[start].keys):
                continue
            nodes, end = {self}, start
            while nodes and end < len(words):
                keys = words[end].keys
                nodes = {
                    child
                    for node in nodes
                    for key in node._by_key.keys() & keys
                    for child in node._by_key[key]
                }
                end += 1
                for node in nodes:
                    for meaning in node._meanings:
                        yield Span(start, end), meaning


def entries(name: str) -> Iterator[tuple[str, list[str]]]:
    """The `heading: phrase, phrase` entries of a file in this package."""
    text = files("tether.routing").joinpath(name).read_text(encoding="utf-8")
    for entry in re.findall(r"^\w.*(?:\n +.*)*", text, re.MULTILINE):
        heading, phrases = entry.split(":")
        yield heading, [phrase.strip() for phrase in phrases.split(",")]


def pattern(phrase: str, *, inflected: bool) -> list[frozenset[str]]:
    """The keys of each word of a phrase in the files' notation."""
    return [_keys(word, inflected) for word in phrase.split()]


def _keys(word: str, inflected: bool) -> frozenset[str]:
    if not word.endswith("*"):
        return stems_of(word) if inflected else frozenset(f"={s}" for s in spellings_of(word))
    forms = [word[:-1]]
    if "-" in word:
        verbs = (word[:-1].replace("-", marker) for marker in _VERB_MARKERS)
        forms = [verb for verb in verbs if len(verb) >= _SHORTEST_VERB]
    return frozenset(f"{s[:LONGEST_BEGINNING]}*" for form in forms for s in spellings_of(form))
