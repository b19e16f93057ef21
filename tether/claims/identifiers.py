"""Order numbers, booking codes and the like."""

import re

from tether.claims import sums
from tether.language.phrases import lowered, phrase

_TOKEN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d)?|\d\d?-\d\d?-\d{4}|\d+-\d+")  # Or a range.
# A number with a unit or an ending (24hrs, 21st, 7-day, 160x200), or a short model name (mp3).
_MEASURE = re.compile(r"\d+(?:[-x]\d+)*-?[a-z-]*|\d\d?[AP]M|\d+[A-Z]{1,3}|[a-z]+-?\d\d?")
_NAMING = phrase(
    "order|booking|reservation|invoice|ticket|tracking|reference|confirmation|account|id|no|code",
    r"number|(?:заказ|брон|номер|счет|заявк|код|трек)\w*|(?:შეკვეთ|ჯავშ|ნომე?რ|ინვოის|კოდ)\w*",
)
_BETWEEN = re.compile(r"(?:[\s:.*`#№]|\bis\b)*")
SHORTEST_NAMED = 3
SHORTEST_CODE = 5
SHORTEST_BARE_NUMBER = 6
LONGEST = 64
_NAME_REACH = 30


def find(text: str) -> list[str]:
    """What surely is an identifier: a code of letters and digits, or a long or named number."""
    text = sums.without_any(text)
    found = (match[0] for match in _TOKEN.finditer(text) if _is_identifier(match, text))
    return list(dict.fromkeys(found))


def _is_identifier(match: re.Match[str], text: str) -> bool:
    token, before = match[0], text[max(match.start() - _NAME_REACH, 0) : match.start()]
    has_digit = any(character.isdigit() for character in token)
    is_decimal = re.match(r"[.,:]\d", text[match.end() : match.end() + 2])
    if not SHORTEST_NAMED <= len(token) <= LONGEST or is_decimal or _DATE.fullmatch(token):
        return False
    if token.isdigit():
        return len(token) >= SHORTEST_BARE_NUMBER or _is_named(before)
    if not has_digit:
        return len(token) == SHORTEST_BARE_NUMBER and token.isupper() and _is_named(before)
    return not _MEASURE.fullmatch(token) and (len(token) >= SHORTEST_CODE or _is_named(before))


def _is_named(before: str) -> bool:
    names = _NAMING.finditer(lowered(before))
    is_marked = before.rstrip().endswith(("#", "№"))
    return is_marked or any(_BETWEEN.fullmatch(before, name.end()) for name in names)


def possible(text: str) -> list[str]:
    """All that may be one. For remembering, where a wrong guess costs only room."""
    return [
        token
        for token in dict.fromkeys(_TOKEN.findall(text))
        if SHORTEST_NAMED <= len(token) <= LONGEST
        and (re.search(r"\d", token) or (token.isupper() and len(token) >= SHORTEST_CODE))
        and (token.isdigit() or not re.fullmatch(r"\d\d?(?:st|nd|rd|th|[ap]m|[AP]M)", token))
    ]


def unknown(identifiers: list[str], given: str) -> list[str]:
    """Letter case and separators may differ, and a part stands for the whole: 1042 for ORD-1042."""
    tokens = set(_TOKEN.findall(re.sub(r"\\[nrt]", " ", given).lower()))
    known = {_plain(token) for token in tokens}
    known.update(part for token in tokens for part in re.findall(r"[a-z]+|\d+", token))
    known.update(part for token in tokens for part in re.split("[_-]", token))
    return [each for each in identifiers if not _is_known(each, known)]


def _is_known(identifier: str, known: set[str]) -> bool:
    without_ending = re.sub(r"(?<=[\dA-Z])-[a-z]{1,5}$", "", identifier)  # As in 1042-is.
    return not known.isdisjoint(map(_plain, (identifier, without_ending)))


def _plain(token: str) -> str:
    return re.sub("[_-]", "", token.lower())
