"""What operators and functions do with values.

CEL keeps whole numbers, doubles and strings apart, and a host writes money as any of them. Here
every number is an exact decimal, and a string that spells an amount counts as that amount.
"""

import operator
import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from celpy.celtypes import BoolType, DurationType, ListType, MapType, StringType, TimestampType
from celpy.evaluation import CELEvalError, base_functions

_DIGITS = r"-?(?:0|[1-9][0-9]{0,19})(?:\.[0-9]{1,20})?"
_CURRENCY = r"(?:[$€£₾₽]|[A-Z]{3})"
_NUMBER = re.compile(_DIGITS)
_AMOUNT = re.compile(rf"(?:{_CURRENCY} ?)?({_DIGITS})(?: ?{_CURRENCY})?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DURATION = re.compile(r"-?(?:\d{1,9}(?:\.\d{1,9})?(?:ms|[dhms])){1,5}")
LARGEST = Decimal("1e20")


class Id(str):
    """An owner's id. It equals a number only in its very spelling: `7.0` is not customer 7."""


def from_json(value: Any) -> Any:
    match value:
        case bool():
            return BoolType(value)
        case int() | float():
            return Decimal(str(value))
        case list():
            return ListType(map(from_json, value))
        case dict():
            return MapType({name: from_json(part) for name, part in value.items()})
    return value


def to_json(value: Any) -> Any:
    match value:
        case BoolType():
            return bool(value)
        case int() | float() | Decimal():
            exact = number(value)
            return int(exact) if exact == int(exact) else float(exact)
        case list():
            return [to_json(part) for part in value]
        case dict():
            return {str(name): to_json(part) for name, part in value.items()}
    return None if value is None else str(value)


def number(value: object) -> Decimal:
    match value:
        case Decimal():
            exact: Decimal | None = value
        case int() | float() if not isinstance(value, BoolType):
            exact = Decimal(str(value))
        case str() if amount := _AMOUNT.fullmatch(value):
            exact = Decimal(amount[1])
        case _:
            exact = None
    if exact is None or not (exact.is_finite() and abs(exact) < LARGEST):
        raise TypeError("a value is not a number or an amount")
    return exact


def written(value: Any) -> str:
    match value:
        case BoolType():
            return str(value).lower()
        case int() | float() | Decimal():
            return f"{number(value):f}"
        case str() | date() | timedelta():
            return str(value)
    raise TypeError("a value cannot be written as text")


def _is_number(value: object) -> bool:
    try:
        number(value)
    except TypeError:
        return False
    return True


def _equal(left: Any, right: Any) -> bool:
    match left, right:
        case list(), list():
            return len(left) == len(right) and all(map(_equal, left, right))
        case dict(), dict():
            return left.keys() == right.keys() and all(_equal(left[k], right[k]) for k in left)
        case str(), str() if not (_NUMBER.fullmatch(left) and _NUMBER.fullmatch(right)):
            return str(left) == str(right)  # Five lari are not five dollars.
    if _is_number(left) and _is_number(right):
        is_id = isinstance(left, Id) or isinstance(right, Id)
        return written(left) == written(right) if is_id else number(left) == number(right)
    return type(left) is type(right) and bool(left == right)


def _measure(value: object) -> Any:
    """Other text has no order: by its letters, "1e9" would be less than "45"."""
    if isinstance(value, str) and _DATE.match(value):
        return TimestampType(value)
    return value if isinstance(value, date | timedelta) else number(value)


def _add(left: Any, right: Any) -> Any:
    match left, right:
        case list(), list():
            return ListType([*left, *right])
        case str(), str() if not (_is_number(left) and _is_number(right)):
            return left + right
    return _measure(left) + _measure(right)


def _contains(whole: Any, part: Any) -> bool:
    if isinstance(whole, list | dict):
        return any(_equal(each, part) for each in whole)
    raise TypeError("`in` needs a list")


def _duration(text: str) -> DurationType:
    if not _DURATION.fullmatch(text):  # The library's own pattern can take for ever to fail.
        raise TypeError("a value is not a duration")
    return DurationType(text)


def _money(value: object) -> str:
    exact = number(value)
    return f"{exact:.2f}" if exact == round(exact, 2) else f"{exact:f}"


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    """A failure becomes CEL's error value, which `||`, `&&` and `has` know how to absorb."""

    def call(*operands: Any) -> Any:
        for operand in operands:
            if isinstance(operand, CELEvalError):
                return operand
        try:
            value = function(*operands)
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            return CELEvalError(str(error) if isinstance(error, TypeError) else "a value is wrong")
        return BoolType(value) if isinstance(value, bool) else value

    return call


def _measuring(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(_measure, operands))


_OWN: dict[str, Callable[..., Any]] = {
    "_==_": _equal,
    "_!=_": lambda left, right: not _equal(left, right),
    "_<_": _measuring(operator.lt),
    "_<=_": _measuring(operator.le),
    "_>_": _measuring(operator.gt),
    "_>=_": _measuring(operator.ge),
    "_+_": _add,
    "_-_": _measuring(operator.sub),
    "_*_": _measuring(operator.mul),
    "_/_": _measuring(operator.truediv),
    "_%_": _measuring(operator.mod),
    "-_": _measuring(operator.neg),
    "_in_": lambda part, whole: _contains(whole, part),
    "_[_]": lambda whole, key: whole[int(number(key)) if isinstance(whole, list) else key],
    "contains": lambda whole, part: (
        part in whole if isinstance(whole, str) else _contains(whole, part)
    ),
    "size": len,
    "int": lambda value: Decimal(int(number(value))),
    "double": number,
    "string": lambda value: StringType(written(value)),
    "lowerAscii": lambda text: re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), text),
    "duration": _duration,
    "sum": lambda amounts: sum(map(number, amounts), Decimal(0)),
    "money": _money,
}
_KEPT = ("startsWith", "endsWith", "matches", "timestamp", "bool")
FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: _strict(function)
    for name, function in (base_functions | _OWN).items()
    if name in _OWN or name in _KEPT or name.startswith("get")
}
