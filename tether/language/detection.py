"""The language of a chat message, read without a model: first its script, then its words."""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from tether.language.letters import STEPS_PER_NAT, statistics
from tether.language.neutral import DOOR_WORDS, NEUTRAL_WORDS, STREET_WORDS

NAMED = frozenset({"ka", "ka-Latn", "ru", "ru-Latn", "en"})
WEIGHED = ("latin", "cyrillic")  # Any other script settles the matter alone.

# Of a long message the two ends are read: what is pasted sits between them.
END_CHARACTERS = 300
MAX_WORD = 30

# Costs are negative log probabilities, as in letters.py: 1 more is 2.7 times less likely.
NAT = STEPS_PER_NAT
PRIOR = {"en": 0, "ru": 0, "ka-Latn": 1 * NAT, "ru-Latn": 1.5 * NAT}
OTHER_PRIOR = 4 * NAT
COMMON = 7.5 * NAT  # A word this cheap is part of its language's grammar: "the", "და", "не".
EVERYDAY = 9 * NAT
FAMILIAR = 12 * NAT
STRAY = 12 * NAT  # The most that one word can count against a language.
STRAY_IN_ENGLISH = 7 * NAT  # English borrows foreign dishes and places unchanged.
ENGLISH_TERM = 2.5 * NAT  # Every language borrows "refund" and "delivery".
KEYBOARD_CAPITAL = 4 * NAT  # For Georgian: javSani, maTi.
SURE = 6 * NAT  # The lead that settles a message made of rare words.

_NOT_PROSE = re.compile(r"[@_]|://|\w\.(?:com|net|org|io|ge|ru)\b|^\W*(?:[a-z]{1,4}-){1,3}\d", re.I)
_SURNAME = re.compile(r"[A-Z][a-z]+(?:dze|shvili)")
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_APOSTROPHES = str.maketrans("’‘ʻʼ`İ", "'''''i", "\u00ad\u200b\u0301")
_UKRAINIAN_I = re.compile(r"(?<=[а-я])i|i(?=[а-я])", re.I)  # Typed where a keyboard lacks і.
_STRETCHED = re.compile(r"(.)\1{2,}")
_RUSSIAN_DIGITS = re.compile(r"[46]?[a-z']+(?:[46][a-z']+)*")  # 4to, ho4u, xoro6o
_KEYBOARD_CAPITALS = re.compile(r"[SCWZRTJ]?(?:[a-z]+[SCWZRTJ]+)+[a-z]*")


@dataclass(frozen=True)
class _Word:
    against: tuple[float, ...]  # What it counts against each language of its script.
    cost: float  # In the language it suits best; infinite where that does not know it whole.
    common_in: frozenset[str]


def detect(text: str) -> str | None:
    """One of `NAMED` or "other". None for what has no language: a code, a name, "ok"."""
    if len(text) > 2 * END_CHARACTERS:
        text = f"{text[:END_CHARACTERS]} {text[-END_CHARACTERS:]}"
    text = unicodedata.normalize("NFKC", text).translate(_APOSTROPHES)
    prose = " ".join(chunk for chunk in text.split() if not _NOT_PROSE.search(chunk))
    tokens = _TOKEN.findall(_UKRAINIAN_I.sub("і", prose))
    words = [word for token in tokens if (word := _as_word(token))]
    if all(len(word) == 1 for word in words) or _is_address(tokens):
        return None

    scripts = defaultdict(list)
    for word in words:
        scripts[_script(word)].append(word)
    script = _main_script(scripts, first=_script(words[0]))
    if script in WEIGHED:
        return _likeliest(script, scripts[script])
    return "ka" if script == "georgian" else "other"


def _as_word(token: str) -> str | None:
    """The token, unless it is a number, a code, a surname or a word like "ok"."""
    if any(map(str.isdigit, token)):
        if len(token) < 3 or not _RUSSIAN_DIGITS.fullmatch(token.lower()):
            return None
        token = token.lower().replace("4", "ch").replace("6", "sh")
        word = _read("latin", token[:MAX_WORD])
        russian = statistics("latin").languages.index("ru-Latn")
        return token if word and not word.against[russian] else None
    token = _STRETCHED.sub(r"\1", token)[:MAX_WORD]
    return None if token.lower() in NEUTRAL_WORDS or _SURNAME.fullmatch(token) else token


def _is_address(tokens: list[str]) -> bool:
    """A house number, a word such as "street", and otherwise only names."""
    words = [token for token in tokens if token.isalpha()]
    if len(words) == len(tokens) or STREET_WORDS.isdisjoint(map(str.lower, words)):
        return False
    rest = [word for word in words if word.lower() not in STREET_WORDS | DOOR_WORDS]
    return sum(not word.istitle() for word in rest) <= 2 and all(_cost(w) > EVERYDAY for w in rest)


def _script(word: str) -> str:
    letter = word[len(word) // 2].lower()
    if letter < "\u0370" or "\u1e00" <= letter <= "\u1eff":
        return "latin"
    if "\u0400" <= letter <= "\u052f":
        return "cyrillic"
    return "georgian" if "\u10d0" <= letter <= "\u10ff" else "other"


def _main_script(scripts: dict[str, list[str]], first: str) -> str:
    """Latin letters enter any language with products' names, so mainly their grammar counts."""

    def weight(script: str) -> float:
        if script != "latin":
            return 1.5 * len(scripts[script]) + (script == first)
        opening, *rest = scripts[script]
        costs = map(_cost, [opening, *(word for word in rest if not word.istitle())])
        return sum(1 if cost <= COMMON else 0.4 for cost in costs if cost <= FAMILIAR)

    return first if len(scripts) == 1 else max(scripts, key=weight)


def _cost(token: str) -> float:
    script = _script(token)
    word = _read(script, token.lower()) if script in WEIGHED and len(token) > 1 else None
    return word.cost if word else math.inf


def _likeliest(script: str, tokens: list[str]) -> str | None:
    read = [(token, word) for token in tokens if (word := _read(script, token.lower()))]
    if all(len(token) == 1 for token, _ in read):
        return None
    if len(read) == 1 and len(read[0][1].common_in & NAMED) > 1:  # "da" is და, and да.
        return None
    totals = _totals(script, read)
    best = min(totals, key=totals.__getitem__)
    language = best if best in NAMED else "other"
    if any(best in word.common_in for _, word in read):
        return language

    # Without any grammar, it may be only the name of a person or a product.
    cheapest = min(word.cost for _, word in read)
    lead = min(total for name, total in totals.items() if name != best and {name, best} & NAMED)
    lead -= totals[best]
    if script == "cyrillic":
        return language if cheapest <= FAMILIAR or lead >= SURE else "ru"
    capitalised = all(token[0].isupper() for token, _ in read)
    beside_a_brand = len(read) < len(tokens)
    if beside_a_brand and all(token[0].isupper() for token in tokens):  # "Toyota Prius"
        return None
    if cheapest <= FAMILIAR:
        return language
    if len(read) == 1:
        return language if lead >= (SURE if capitalised else NAT) else None
    return None if all(token.istitle() for token, _ in read) and lead < 2 * SURE else language


def _totals(script: str, read: list[tuple[str, _Word]]) -> dict[str, float]:
    rows = [word.against for _, word in read]
    if any(token.islower() for token, _ in read):
        # Among lower-case words, a capital marks a name, which says less.
        for position, (token, word) in enumerate(read):
            if position and token[0].isupper():
                rows[position] = tuple(cost / 3 for cost in word.against)
    columns = zip(statistics(script).languages, zip(*rows, strict=True), strict=True)
    totals = {name: PRIOR.get(name, OTHER_PRIOR) + sum(column) for name, column in columns}
    if script == "latin" and any(_KEYBOARD_CAPITALS.fullmatch(token) for token, _ in read):
        totals["ka-Latn"] -= KEYBOARD_CAPITAL
    return totals


@lru_cache(maxsize=4096)
def _read(script: str, word: str) -> _Word | None:
    if not (costs := statistics(script).costs(word)):
        return None
    least = min(costs.by_language)
    against: list[float] = [min(cost - least, STRAY) for cost in costs.by_language]
    if script == "latin":  # English is its first language.
        if not against[0] and least > COMMON:
            against = [min(cost, ENGLISH_TERM) for cost in against]
        elif not costs.listed and word.isascii():
            against[0] = min(against[0], STRAY_IN_ENGLISH)
    by_name = zip(statistics(script).languages, costs.by_language, strict=True)
    common_in = frozenset(name for name, cost in by_name if cost <= COMMON)
    return _Word(tuple(against), least if costs.listed else math.inf, common_in)
