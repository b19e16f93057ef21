"""The terms under which a conversation is filed, and those that a search looks for.

A word gives its stem. Georgian is folded first, so that its two scripts meet, and its terms are
marked, because folded English would confuse "cash" with "wash". A Georgian word can be cut in
several places, so its longest cuts are filed, and a search looks for what begins with the shortest.
"""

import sys
from functools import lru_cache

from tether.language import georgian, words
from tether.language.detection import detect

MOST_WORDS = 8  # Of a search. The rest are not read.
SHORTEST_PREFIX = 4
DETECTED_CHARACTERS = 160
GEORGIAN = "="
PRIVATE = "#"  # Marks the terms of private notes, which a guest's search must not betray.

Span = tuple[str, str]  # The terms from the first, and before the second.


def of_text(text: str) -> set[str]:
    tokens = [token for token in words.tokens(text) if not words.is_stop_word(token)]
    has_latin = any(map(_is_latin, tokens))
    may_be_georgian = has_latin and detect(text[:DETECTED_CHARACTERS]) != "en"
    return {term for token in tokens for term in _terms(token, may_be_georgian)}


def of_name(name: str) -> set[str]:
    """A name is in no language, and Will is no stop word."""
    return {term for token in words.tokens(name) for term in _terms(token, True)}


def sought(typed: str) -> list[list[Span]]:
    """For each word, where a term must lie to stand for it."""
    tokens = list(dict.fromkeys(words.tokens(typed)))
    telling = [token for token in tokens if not words.is_stop_word(token)] or tokens
    return [_spans(token) for token in telling[:MOST_WORDS]]


def or_private(spans: list[Span]) -> list[Span]:
    return [*spans, *((PRIVATE + first, PRIVATE + beyond) for first, beyond in spans)]


@lru_cache(maxsize=16_384)
def _terms(token: str, may_be_georgian: bool) -> tuple[str, ...]:
    is_georgian = georgian.is_georgian(token.lower())
    cuts = _cuts(token) if is_georgian or may_be_georgian else set()
    longest = [cut for cut in cuts if not any(other.startswith(cut) for other in cuts - {cut})]
    marked = tuple(GEORGIAN + cut for cut in longest)
    return marked if is_georgian else (words.stem(token.lower()), *marked)


def _spans(token: str) -> list[Span]:
    cuts = _cuts(token)
    cuts -= {cut for cut in cuts if _is_too_short(cut, cuts)}
    shortest = [cut for cut in sorted(cuts) if not cut.startswith(tuple(cuts - {cut}))]
    marked = [_beginning_with(GEORGIAN + cut) for cut in shortest]
    if georgian.is_georgian(token.lower()):
        return marked
    # A stem that is long enough also finds those that begin with it. A number finds only itself.
    stem = words.stem(token.lower())
    is_prefix = len(stem) >= SHORTEST_PREFIX and not stem.isdigit()
    return [_beginning_with(stem) if is_prefix else (stem, f"{stem} "), *marked]


def _beginning_with(prefix: str) -> Span:
    return prefix, prefix + chr(sys.maxunicode)


def _is_too_short(cut: str, cuts: set[str]) -> bool:
    """ბარათი, a card, is more likely ბარათ- than ბარ-, which would also find ბარგი, luggage."""
    whole = max(cuts, key=len)
    return len(cut) < SHORTEST_PREFIX and any(
        other.startswith(cut) and len(cut) + 1 < len(other) < len(whole) for other in cuts
    )


def _cuts(token: str) -> set[str]:
    """Every stem that the token may have if it is Georgian, in either script."""
    if not (georgian.is_georgian(token.lower()) or _is_latin(token)):
        return set()
    return {cut for key in georgian.readings(token) for cut in georgian.stems(key)}


def _is_latin(token: str) -> bool:
    return token.isascii() and not token.isdigit()
