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
_MONEY_FIELD = re.compile(
    r'(?:price|amount|total|cost|fee|balance|tax|discount)\w{0,20}": ?("?[\d.]+|\{[^{}]{0,200}\})',
    re.IGNORECASE,
)
CENT = Decimal("0.01")
MOST_TIMES = 12  # A price may be multiplied by a count up to this that nobody wrote down.
MOST_SUMS = 50
MOST_AMOUNTS = 200


def find(text: str, most: int = MOST_SUMS) -> list[str]:
    found = dict.fromkeys(before or after for before, after in _SUM.findall(text))
    return list(found)[:most]


def unknown(sums: list[str], given: str) -> list[str]:
    """Those that are not given, and follow in no single step from what is given or worked out."""
    numbers = {*map(_value, re.findall(_NUMBER, given)), *map(Decimal, _ANY_NUMBER.findall(given))}
    # Nearly any figure is the sum of two of all the numbers, so only money takes part in a step.
    amounts = {*map(_value, find(given, MOST_AMOUNTS)), *_in_money_fields(given)}
    percents = {Decimal(each) for each in re.findall(r"(?<!\d)(\d\d?(?:\.\d\d?)?) ?%", given)}
    left, shown = {each: _value(each) for each in sums}, set[Decimal]()
    while found := {
        each: value
        for each, value in left.items()
        if value in numbers
        or value * 100 in numbers  # A host may count in cents.
        or value == sum(shown)
        or _follows(value, amounts | shown, percents)
    }:
        shown.update(found.values())
        left = {each: value for each, value in left.items() if each not in found}
    return list(left)


def _in_money_fields(given: str) -> list[Decimal]:
    fields = _MONEY_FIELD.findall(given)[-MOST_AMOUNTS:]
    return [Decimal(number) for field in fields for number in _ANY_NUMBER.findall(field)]


def _follows(value: Decimal, amounts: set[Decimal], percents: set[Decimal]) -> bool:
    rates = [rate / 100 for each in percents for rate in (each, 100 - each, 100 + each)]
    return (
        any(value - each in amounts or value + each in amounts for each in amounts)
        or any(value / times in amounts for times in range(2, MOST_TIMES + 1))
        or any((value / rate).quantize(CENT) in amounts for rate in rates if rate)
    )


def _value(written: str) -> Decimal:
    """A last separator with one or two digits after it is the decimal point."""
    whole, cents = re.split(r"[.,](?=\d\d?$)|$", written, maxsplit=1)
    return Decimal(f"{re.sub(r'[^0-9]', '', whole) or 0}.{cents or 0}")


def without_any(text: str) -> str:
    return _SUM.sub(" ", text)
