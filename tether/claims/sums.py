"""Sums of money."""

import re
from decimal import Decimal

_NUMBER = (
    r"(?<![\w.,])(?:\d{1,3}(?:[,. \u00a0\u202f]\d{3}){1,4}(?!\d)|\d{1,12})(?:[.,]\d\d?(?!\d))?"
)
_BEFORE = r"[$€£₾₽]|\b(?:USD|EUR|GBP|GEL|RUB)"
_AFTER = (
    r"[$€£₾₽]|(?:USD|EUR|GBP|GEL|RUB)\b|dollar|euro|pound|lari|лари|руб|доллар|евро|ლარ|დოლარ|ევრო"
)
_SUM = re.compile(rf"(?:{_BEFORE}) ?({_NUMBER})|({_NUMBER})[ \u00a0]?(?:{_AFTER})", re.IGNORECASE)
_ANY_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,6})?")
CENT = Decimal("0.01")
MOST_TIMES = 12  # A price may be multiplied by a count up to this that nobody wrote down.
MOST_SUMS = 50


def find(text: str) -> list[str]:
    found = dict.fromkeys(before or after for before, after in _SUM.findall(text))
    return list(found)[:MOST_SUMS]


def unknown(sums: list[str], given: str) -> list[str]:
    """Those that are not given, and follow in no single step from what is given or worked out."""
    written = {*re.findall(_NUMBER, given)}
    numbers = {*map(_value, written), *map(Decimal, _ANY_NUMBER.findall(given))}
    numbers |= {number / 100 for number in numbers if number >= 100}  # A host may count in cents.
    percents = {Decimal(each) for each in re.findall(r"(\d{1,3}(?:\.\d\d?)?) ?%", given)}
    left, shown = {each: _value(each) for each in sums}, set[Decimal]()
    while found := {
        each: value
        for each, value in left.items()
        if value in numbers or _is_total(value, shown) or _follows(value, numbers | shown, percents)
    }:
        shown.update(found.values())
        left = {each: value for each, value in left.items() if each not in found}
    return list(left)


def _follows(value: Decimal, numbers: set[Decimal], percents: set[Decimal]) -> bool:
    rates = [rate / 100 for each in percents for rate in (each, 100 - each, 100 + each)]
    return (
        any(value - each in numbers or value + each in numbers for each in numbers)
        or any(value / times in numbers for times in range(2, MOST_TIMES + 1))
        or any((each * rate).quantize(CENT) == value for each in numbers for rate in rates)
    )


def _is_total(value: Decimal, shown: set[Decimal]) -> bool:
    return value == sum(shown)


def _value(written: str) -> Decimal:
    """A last separator with one or two digits after it is the decimal point."""
    whole, cents = re.split(r"[.,](?=\d\d?$)|$", written, maxsplit=1)
    return Decimal(f"{re.sub(r'[^0-9]', '', whole) or 0}.{cents or 0}")


def without_any(text: str) -> str:
    return _SUM.sub(" ", text)
