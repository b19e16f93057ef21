"""A word of a message or a catalog, as the keys under which routing looks it up.

A key is a stem, a spelling marked `=`, or the beginning of a spelling marked `*`. Georgian in its
own script keeps every letter apart; `~` marks the coarser keys that Latin letters can reach.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from tether.language import georgian
from tether.language.words import (
    fold_russian,
    is_russian,
    is_stop_word,
    parts,
    stem,
    to_cyrillic,
    tokens,
)

SHORTEST_BEGINNING, LONGEST_BEGINNING = 3, 14
_CACHED_WORDS = 8_192
_CLAUSE_END = re.compile(r"[,.;!?\n]+")

Respell = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    stems: frozenset[str]
    keys: frozenset[str]
    is_stop: bool

    @property
    def is_content(self) -> bool:
        return not self.is_stop and len(self.text) > 1 and not self.text.isdigit()


def read(text: str, language: str | None, respell: Respell = str) -> tuple[list[Word], list[int]]:
    """The words of a message, and for each the number of its clause."""
    words: list[Word] = []
    clauses: list[int] = []
    for number, clause in enumerate(_CLAUSE_END.split(text)):
        for token in tokens(clause):
            # In Latin-typed Georgian a capital is a letter of its own and starts no new word.
            for part in [token] if language == "ka-Latn" else parts(token):
                words.append(_word(respell(part) if language in ("en", None) else part, language))
                clauses.append(number)
    return words, clauses


@lru_cache(_CACHED_WORDS)
def _word(token: str, language: str | None) -> Word:
    text = token.lower()
    spelled = {_as_typed(text)}
    stems = georgian.stems(text) if georgian.is_georgian(text) else {stem(text)}
    if language == "ka-Latn" and text.isascii():
        for key in georgian.readings(token):
            spelled.add(f"~{key}")
            stems |= {f"~{cut}" for cut in georgian.stems(key)}
    elif language == "ru-Latn" and text.isascii():
        cyrillic = to_cyrillic(text)
        spelled.add(fold_russian(cyrillic))
        stems.add(stem(cyrillic))
    beginnings = {
        f"{spelling[:length]}*"
        for spelling in spelled
        if not ("a" <= spelling[:1] <= "z")  # A lone soft sign folds to nothing.
        for length in range(SHORTEST_BEGINNING, min(len(spelling), LONGEST_BEGINNING) + 1)
    }
    keys = stems | beginnings | {f"={spelling}" for spelling in spelled}
    return Word(text, frozenset(stems), frozenset(keys), is_stop_word(token, language))


@lru_cache(_CACHED_WORDS)
def stems_of(word: str) -> frozenset[str]:
    """The keys by which a lower-case word of a catalog is found in any inflection and script."""
    if georgian.is_georgian(word):
        folded = georgian.stems(georgian.fold(word))
        return frozenset(georgian.stems(word) | {f"~{cut}" for cut in folded})
    # Latin letters drop the soft sign, and the stemmer cuts such a word elsewhere.
    return frozenset(
        {stem(word), stem(word.rstrip("ь") or word)} if is_russian(word) else {stem(word)}
    )


def spellings_of(word: str) -> set[str]:
    """A lower-case word as a message may spell it, in either script."""
    if georgian.is_georgian(word):
        return {word, f"~{georgian.fold(word)}"}
    return {fold_russian(word), _as_typed(word)}


def _as_typed(word: str) -> str:
    """Latin letters lose a last "й", but in Cyrillic it tells "мой" from the plural "мои"."""
    return fold_russian(word[:-1]) + "й" if word.endswith("й") else fold_russian(word)
