"""The terms under which a chunk is filed and a question is looked up.

A word gives its stem, and its runs of four letters. The runs find what no stemmer does: a Georgian
verb under other prefixes, a compound, a slip of the finger. Georgian is folded first, so its two
scripts meet. A term is a hash, which keeps the index narrow.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from tether.language import georgian, words
from tether.language.detection import detect

RUN = 4
MAX_QUESTION_WORDS = 48

# BM25. Chunks are of bounded size, so a fixed usual length stands in for the library's average.
SATURATION = 1.2
LENGTH_EFFECT = 0.75
USUAL_WORDS = 70
FULL_WEIGHT = 255
HEADING_REPEATS = 2

# People ask for "the policy" whatever the document calls itself.
_POLICY = """policy terms conditions rules политика условия правила პოლიტიკა პირობა წესი"""
# How a question is put, rather than what it is about.
_ASKING = """
tell know explain want like need wonder question information info hi hello hey thanks thank
скажите скажи расскажите расскажи подскажите подскажи объясните знать узнать хочу хотел могу нужно
надо сколько каков какова каковы вопрос информация здравствуйте привет спасибо
მითხარი მითხარით მითხრათ მეტყვით ამიხსენით მაინტერესებს მინდა ვიცოდე გავიგო როგორია როგორი რამდენი
რამდენ რაა კითხვა ინფორმაცია გამარჯობა მადლობა
"""


@dataclass(frozen=True, slots=True)
class Reading:
    """A word, taken to be in one language."""

    stem: int
    runs: tuple[int, ...]


Word = tuple[Reading, ...]


def of_question(text: str) -> list[Word]:
    """The distinct words that say what a question is about."""
    language = detect(text)
    # A word or two in Latin letters cannot be told apart, and a false reading finds nothing.
    guesses = (language,) if language in ("en", "ka-Latn", "ru-Latn") else ("ka-Latn", "ru-Latn")
    found = list(dict.fromkeys(_words(text, language, guesses)))
    subject = [word for word in found if _ASKING_STEMS.isdisjoint(r.stem for r in word)]
    return (subject or found)[:MAX_QUESTION_WORDS]


def of_chunk(text: str, headings: str) -> list[int]:
    """Each term of a chunk as term * 256 + weight, the weight being BM25's for its count."""
    language = detect(text)
    guesses = (language,) if language in ("ka-Latn", "ru-Latn") else ()
    body = list(_words(text, language, guesses))
    counts = Counter(
        term
        for word in body + HEADING_REPEATS * list(_words(headings, language, guesses))
        for reading in word
        for term in (reading.stem, *reading.runs)
    )
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * len(body) / USUAL_WORDS)
    return [
        term << 8 | max(1, int(FULL_WEIGHT * count / (count + damping)))
        for term, count in counts.items()
    ]


def _words(text: str, language: str | None, guesses: tuple[str, ...]) -> Iterator[Word]:
    return filter(None, (_word(token, language, guesses) for token in words.tokens(text)))


@lru_cache(maxsize=16_384)
def _word(token: str, language: str | None, guesses: tuple[str, ...]) -> Word:
    if words.is_stop_word(token, language):
        return ()
    word = token.lower()
    readings = [_reading(word)]
    if word.isascii() and not word.isdigit():
        if "ka-Latn" in guesses:
            readings += map(_georgian, sorted(georgian.readings(token)))
        if "ru-Latn" in guesses:
            readings.append(_reading(words.to_cyrillic(word)))
    policy = any(reading.stem in _POLICY_STEMS for reading in readings)
    return (Reading(min(_POLICY_STEMS), ()),) if policy else tuple(readings)


def _reading(word: str) -> Reading:
    if georgian.is_georgian(word):
        return _georgian(georgian.fold(word))
    stem = words.stem(word)
    return Reading(_term("=", stem), () if word.isdigit() else _runs("", stem))


def _georgian(key: str) -> Reading:
    return Reading(_term("=ka", georgian.stem(key)), _runs("ka", key))


def _runs(kind: str, word: str) -> tuple[int, ...]:
    marked = f" {word} "
    return tuple(_term(kind, marked[start : start + RUN]) for start in range(len(marked) - RUN + 1))


def _term(kind: str, letters: str) -> int:
    return int.from_bytes(blake2b(f"{kind}:{letters}".encode(), digest_size=6).digest())


_POLICY_STEMS = frozenset(_reading(word).stem for word in _POLICY.split())
_ASKING_STEMS = frozenset(_reading(word).stem for word in _ASKING.split())
