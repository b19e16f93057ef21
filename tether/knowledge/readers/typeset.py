"""What type says by its look: superscripts, list numbers, links and Georgian legacy fonts."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

# Noncharacters, which fence a superscript until its whole paragraph is known.
UP, DOWN = "\ufdd0", "\ufdd1"
CURRENCY = r"(?:[$€₾₽£]|(?:GEL|USD|EUR|RUB|GBP|lari|dollars?|euros?|ლარ\w*|лари|руб\w*)\b)"
RAISED = re.compile(rf"{UP}([^{UP}{DOWN}]*){DOWN}(\s?{CURRENCY})?", re.IGNORECASE)
PRICE = re.compile(rf"{CURRENCY}\s?[\d ,]*\d$", re.IGNORECASE)
WHOLE_NUMBER = re.compile(r"(?<![\d.,])\d+(?:[ ,]\d{3})*$")
UNIT = re.compile(r"(?<![^\W\d])(?:[cmk]?m|ft|[скм]?м|[სკმ]?მ)$")
POWER = re.compile(r"[×x·*]\s?10$")
MARK = re.compile(r"[\[(]?(\d{1,3}(?:\s?[,–-]\s?\d{1,3})*|[a-z])[\])]?")

# These fonts draw Georgian letters at the codes of Latin ones.
LEGACY_FONT = re.compile(r"nusx|mtavr(?!ul)", re.IGNORECASE)
GEORGIAN = str.maketrans("abgdevzTiklmnopJrstufqRySCcZwWxjh", "აბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ")

LETTERS = {"Letter": "abcdefghijklmnopqrstuvwxyz", "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
MAX_ADDRESS_CHARACTERS = 300
CONTACT_LINK = re.compile(r"(?:tel|mailto):([^?]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Look:
    """How a run of text is set."""

    font: str = ""
    bold: bool = False
    struck: bool = False
    hidden: bool = False
    raised: bool = False

    def shown(self, text: str) -> str:
        """What a reader takes it to say. Pass its paragraph through `settle`."""
        if self.struck or self.hidden:
            return ""
        if self.font and LEGACY_FONT.search(self.font):
            text = text.translate(GEORGIAN)
        return f"{UP}{text}{DOWN}" if self.raised else text


def settle(paragraph: str) -> str:
    """Spells each superscript so that it cannot join a number: $19.99, 9:30, m², 50 GEL [1]."""
    if UP not in paragraph:
        return paragraph
    spelled = RAISED.sub(_spell, paragraph.replace(DOWN + UP, ""))
    return spelled.replace(UP, "").replace(DOWN, "")


def _spell(found: re.Match[str]) -> str:
    raised, currency = found[1].strip(), found[2] or ""
    before = found.string[max(0, found.start() - 30) : found.start()]
    after = " " if found[1].endswith(" ") else ""
    if re.fullmatch(r"\d\d", raised):
        if re.search(r"\d[.,:]$", before):
            return raised + after + currency
        if whole := WHOLE_NUMBER.search(before):
            is_price = bool(currency or PRICE.search(before))
            if not is_price and raised in ("00", "30") and len(whole[0]) < 3 and int(whole[0]) < 25:
                return f":{raised}{after}"
            # A footnote's number is seldom this high, or this round.
            if raised >= "40" or raised[0] == "0" or (is_price and raised[1] in "059"):
                return f".{raised}{after}{currency}"
    if raised in ("2", "3") and UNIT.search(before):
        return "²³"[int(raised) - 2] + after + currency
    if POWER.search(before) and re.fullmatch(r"[-−]?\d+", raised):
        return f"^{raised}{after}{currency}"
    if mark := MARK.fullmatch(raised):
        following = found.string[found.end() : found.end() + 1]
        return f"{currency} [{mark[1]}]" + (" " if following.isalnum() else after)
    return found[1] + currency


def numeral(number: int, style: str) -> str:
    """A list's number, in a style as Word names it."""
    written = f"{number:02}" if style == "decimalZero" else str(number)
    if "Roman" in style and 0 < number < 4_000:
        written = ""
        for letters, worth in ROMAN.items():
            times, number = divmod(number, worth)
            written += letters * times
    for name, alphabet in LETTERS.items():
        if name in style and 0 < number < 200:
            times, place = divmod(number - 1, len(alphabet))
            written = alphabet[place] * (times + 1)
    return written.upper() if "upper" in style.lower() else written


def address(label: str, link: str) -> str:
    """What to write after a link's label, so that where it leads is not lost."""
    link = link.strip()
    if contact := CONTACT_LINK.match(link):
        link = unquote(contact[1])
        is_said = re.sub(r"\W", "", link) in re.sub(r"\W", "", label)
    elif label.strip() and re.match(r"https?://|/|[\w.-]+(/|$)", link, re.IGNORECASE):
        is_said = re.sub(r"^https?://|/$", "", link) in label
    else:
        return ""
    if is_said or len(link) > MAX_ADDRESS_CHARACTERS:
        return ""
    return f" ({link})" if label.strip() else f" {link}"
