"""A cell's value as its number format shows it. Dates are ISO, which nobody can misread."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache

TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|General|.', re.IGNORECASE | re.DOTALL)
DIGITS = ("0", "#", "?")


def shown(value: object, format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, format)
        case datetime() | date() | time():
            return _moment(value, "".join(t for t in _sections(format)[0] if len(t) == 1).lower())
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case _:
            return str(value)


def _moment(value: date | time, letters: str) -> str:
    has_seconds = isinstance(value, datetime | time) and value.second
    clock = "%H:%M:%S" if "s" in letters and has_seconds else "%H:%M"
    if isinstance(value, time):
        return value.strftime(clock)
    if "d" in letters or "y" in letters:
        day = "%Y-%m" if "d" not in letters else "%Y-%m-%d" if "y" in letters else "%d %B"
        return value.strftime(f"{day} {clock}" if "h" in letters else day)
    return value.strftime(clock if "h" in letters or "s" in letters else "%B")


@lru_cache(1024)
def _sections(format: str) -> list[list[str]]:
    """The tokens for positive numbers, then for negative ones, then for zero."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _number(value: float, format: str) -> str:
    plain = f"{value:.15g}"
    if format == "General":
        return plain
    sections = _sections(format)
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = sections[index]
    has_conditions = re.search(r"\[[<>=]", format)
    if has_conditions or not {"E", "e", "/", "@"}.isdisjoint(tokens) or abs(value) > 1e15:
        return plain  # The exact value is never wrong.
    sign = "-" if value < 0 and index == 0 else ""
    places = [at for at, token in enumerate(tokens) if token in DIGITS]
    if not places:
        return sign + "".join(_literal(t, plain.lstrip("-")) for t in tokens)
    first, end = places[0] - (tokens[places[0] - 1] == "."), places[-1] + 1
    amount = abs(Decimal(plain)) * 100 ** tokens.count("%")
    while tokens[end : end + 1] == [","]:
        amount, end = amount / 1000, end + 1
    digits = _digits(amount, tokens[max(first, 0) : places[-1] + 1])
    before, after = (map(_literal, part) for part in (tokens[: max(first, 0)], tokens[end:]))
    return "".join([sign, *before, digits, *after])


def _digits(amount: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, fraction = tokens[:point], [t for t in tokens[point:] if t in DIGITS]
    with localcontext(rounding=ROUND_HALF_UP):
        written = f"{amount:{',' if ',' in whole else ''}.{len(fraction)}f}"
    left, _, right = written.partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    left = left.zfill(whole.count("0"))
    if "," not in whole:  # Digits fill a pattern such as a telephone number's from the right.
        spare, laid = list(left), []
        for token in reversed(whole):
            laid.append(_literal(token) if token not in DIGITS else spare.pop() if spare else "")
        left = "".join([*spare, *reversed(laid)])
    return f"{left}.{right}" if right else left


def _literal(token: str, general: str = "") -> str:
    match token[0]:
        case '"':
            return token.strip('"')
        case "\\":
            return token[1:]
        case "_" | "*":
            return ""
        case "[":  # A colour, or a currency with its locale.
            return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
        case _:
            return general if token.lower() == "general" else token
