"""The terms under which a conversation is filed, and those that a search looks for.

A word gives its stem. Georgian is folded first, so that its two scripts meet, and its terms are
marked, because folded English would confuse "cash" with "wash".
"""

from functools import lru_cache

from tether.language import georgian, words
from tether.language.detection import detect

MOST_WORDS = 8  # Of a search. The rest are not read.
SHORTEST_PREFIX = 4
DETECTED_CHARACTERS = 160
GEORGIAN = "="


def of_text(text: str) -> set[str]:
    tokens = [token for token in words.tokens(text) if not words.is_stop_word(token)]
    has_latin = any(token.isascii() and not token.isdigit() for token in tokens)
    may_be_georgian = has_latin and detect(text[:DETECTED_CHARACTERS]) != "en"
    return {term for token in tokens for term in _terms(token, may_be_georgian)}


def of_name(name: str) -> set[str]:
    """A name is in no language, and Will is no stop word."""
    return {term for token in words.tokens(name) for term in _terms(token, True)}


def packed(terms: set[str]) -> str:
    return f" {' '.join(sorted(terms))} " if terms else ""


def sought(typed: str) -> list[list[str]]:
    """For each word, what packed terms must hold: any one of these pieces of text."""
    tokens = list(dict.fromkeys(words.tokens(typed)))
    telling = [token for token in tokens if not words.is_stop_word(token)] or tokens
    return [[_piece(term) for term in _terms(token, True)] for token in telling[:MOST_WORDS]]


def _piece(term: str) -> str:
    """A stem that is long enough also finds those that begin with it. A number finds itself."""
    is_prefix = len(term.removeprefix(GEORGIAN)) >= SHORTEST_PREFIX and not term.isdigit()
    return f" {term}" if is_prefix else f" {term} "


@lru_cache(maxsize=16_384)
def _terms(token: str, may_be_georgian: bool) -> tuple[str, ...]:
    word = token.lower()
    if georgian.is_georgian(word):
        return (GEORGIAN + words.stem(word),)
    if may_be_georgian and word.isascii() and not word.isdigit():
        stems = {GEORGIAN + georgian.stem(key) for key in georgian.readings(token)}
        return words.stem(word), *sorted(stems)
    return (words.stem(word),)
