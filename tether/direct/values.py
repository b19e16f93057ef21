"""The values that a message spells out (numbers, codes, dates, quotations), with their context."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from typing import Literal

from tether.language.words import stem

Kind = Literal["number", "code", "date", "address", "quotation", "word"]
Unit = Literal["money", "other"]

_MONTHS = (
    "jan(?:uary)?|январ[яь]|იანვ[ა-ჰ]+",
    "feb(?:ruary)?|феврал[яь]|თებერვ[ა-ჰ]+",
    "mar(?:ch)?|марта?|მარტ[ა-ჰ]+",
    "apr(?:il)?|апрел[яь]|აპრილ[ა-ჰ]+",
    "may|ма[яй]|მაის[ა-ჰ]+",
    "june?|июн[яь]|ივნის[ა-ჰ]+",
    "july?|июл[яь]|ივლის[ა-ჰ]+",
    "aug(?:ust)?|августа?|აგვისტო[ა-ჰ]*",
    "sep(?:t|tember)?|сентябр[яь]|სექტემბ[ა-ჰ]+",
    "oct(?:ober)?|октябр[яь]|ოქტომბ[ა-ჰ]+",
    "nov(?:ember)?|ноябр[яь]|ნოემბ[ა-ჰ]+",
    "dec(?:ember)?|декабр[яь]|დეკემბ[ა-ჰ]+",
)
_MONTH = f"(?:{'|'.join(_MONTHS)})\\b"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_PIECE = re.compile(
    rf"""(?P<quotation>["“„«][^"“”„«»\n]{{1,200}}["”“»])
    |(?P<date>(?:{_DAY}\ (?:of\ )?{_MONTH}|{_MONTH}\ {_DAY})(?:,?\ \d{{4}}\b)?
        |\d{{4}}-\d\d-\d\d(?![\w-])|\d\d?[./]\d\d?[./]\d{{4}}\b)
    |(?P<address>https?://[^\s<>"]*[\w/]
        |\w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)+|\+\d[\d ()-]{{5,18}}\d)
    |(?P<token>no\.(?=\ ?\d)|[ა-ჰа-я]+(?=-?\d)
        |(?:(?<![\w-])-(?=\d))?[#№$€£₾₽]?\w+(?:(?:[-/:+'’]|(?<=\d)[.,](?=\d))\w+)*
        (?:\ ?[$€£₾₽%](?!\d))?)
    |[,.;!?\n]""",
    re.IGNORECASE | re.VERBOSE,
)
# With a Georgian or Russian ending, or a unit, written on to it: 1042-ის, 1042ze, 20lari.
_NUMBER = re.compile(
    r"(?P<before>[#№$€£₾₽]?)(?P<digits>-?[0-9]+(?:[.,][0-9]+)*)"
    r"(?P<after> ?[$€£₾₽%]|-?[ა-ჰа-я]+"
    r"|-?(?:is|it|ze|shi|istvis)|-s|(?i:gel|usd|eur|lari|kg|[ap]m)|)"
)
_MONEY = re.compile(
    r"[$€£₾₽]|gel|usd|eur|gbp|rub|lar(?:i[a-z]*|s|ad)|(?:dollar|euro|pound|cent|buck)s?|лари|евро"
    r"|(?:доллар|руб)\w*|(?:ლარ|დოლარ|ევრო|თეთრ)\w*"
)
_OTHER_UNITS = re.compile(
    r"%|[ap]m|kg|km|(?:minute|min|hour|day|night|week|month|year|time|item|piece|gram)s?|percent"
    r"|(?:минут|час|недел|месяц|год|штук|процент)\w*|день|дня|дней|лет|раза?|шт|кг"
    r"|(?:წუთ|საათ|კვირ|თვე|წელ|წლ|ცალ|პროცენტ)\w*|დღ(?:ე|ის|ით|ეში)|თვის"
    r"|dg(?:h?e|h?is|h?it)|(?:kvir|saat)\w*"
)
_NEGATIONS = frozenset({"not", "except", "without", "не", "кроме", "без", "არა", "ara", "ne"})
# May stand between a parameter's name and its value: "order number is 1042".
_LINKS = frozenset(
    map(
        stem,
        ["is", "of", "the", "my", "no", "no.", "number", "id", "номер", "ნომერი", "nomeri", "არის"],
    )
)
_REACH = 4


@dataclass(frozen=True)
class Value:
    kind: Kind
    text: str
    """As typed, without the quotes, signs and endings around it."""
    earlier: tuple[str, ...]
    """The words just before it, nearest first. Punctuation is an empty one."""
    after: str
    unit: Unit | None = None
    is_marked: bool = False
    """Written as #1042 or №1042."""

    @property
    def before(self) -> tuple[str, ...]:
        """The words that lead up to it, as far back as the one that may name it."""
        links = takewhile(lambda word: stem(word) in _LINKS, self.earlier)
        return self.earlier[: len(list(links)) + 1]

    def is_negated(self, *, is_named: bool = False) -> bool:
        """As in "not 1042" and, where a word names it, "not order 1042"."""
        return not _NEGATIONS.isdisjoint(self.earlier[: len(self.before) + is_named])

    @property
    def number(self) -> int | float | None:
        """None where it can be read two ways: 1,000 is a thousand to some and one to others."""
        if self.kind != "number" or len(self.text) > 18:
            return None
        if re.fullmatch(r"-?[0-9]+", self.text):
            return int(self.text)
        is_decimal = re.fullmatch(r"-?(0[.,][0-9]+|[0-9]+[.,][0-9]{1,2})", self.text)
        return float(self.text.replace(",", ".")) if is_decimal else None

    @property
    def date(self) -> str | None:
        """None without a year, and for 03/04/2027, which is in March or in April."""
        numbers = [int(digits) for digits in re.findall(r"\d+", self.text)]
        numbers[1:1] = [
            number
            for number, month in enumerate(_MONTHS, 1)
            if re.search(rf"\b(?:{month})\b", self.text.lower())
        ]
        if len(numbers) != 3:
            return None
        day, month, year = reversed(numbers) if "-" in self.text else numbers
        orders = {(month, day), (day, month)} if "/" in self.text else {(month, day)}
        dates = []
        for order in orders:
            with suppress(ValueError):
                dates.append(date(year, *order).isoformat())
        return dates[0] if len(dates) == 1 else None


def values(text: str) -> list[Value]:
    """Every value and word of a message, in order."""
    pieces = list(_PIECE.finditer(unicodedata.normalize("NFC", text)))
    said = [piece[0].lower() if piece.lastgroup else "" for piece in pieces]
    return [
        _value(piece, tuple(said[max(0, at - _REACH) : at][::-1]), "".join(said[at + 1 : at + 2]))
        for at, piece in enumerate(pieces)
        if piece.lastgroup
    ]


def _value(piece: re.Match[str], earlier: tuple[str, ...], after: str) -> Value:
    text = piece[0]
    if piece["quotation"]:
        return Value("quotation", text[1:-1].strip(), earlier, after)
    if not piece["token"]:
        return Value("date" if piece["date"] else "address", text, earlier, after)
    is_marked = text[0] in "#№"
    if number := _NUMBER.fullmatch(text):
        unit = _unit(number["before"], number["after"].strip(" -").lower(), after)
        return Value("number", number["digits"], earlier, after, unit, is_marked)
    kind: Kind = "code" if is_marked or any(map(str.isdigit, text)) else "word"
    return Value(kind, text.lstrip("#№"), earlier, after, is_marked=is_marked)


def _unit(*neighbours: str) -> Unit | None:
    if any(map(_MONEY.fullmatch, neighbours)):
        return "money"
    return "other" if any(map(_OTHER_UNITS.fullmatch, neighbours)) else None
