"""Preferences in their common phrasings, found without a model."""

from collections.abc import Callable
from dataclasses import dataclass

from tether.language import georgian, requests
from tether.language.neutral import GIVEN_NAMES
from tether.language.phrases import lowered, phrase
from tether.language.statements import Phrasing, says_only, statements


@dataclass(frozen=True)
class Found:
    key: str
    value: str
    confidence: float


def extract(text: str) -> list[Found]:
    """One for each key that the message states. Of two statements, the later holds."""
    latest = {made.phrasing.key: made for made in statements(text, _PHRASINGS)}
    return [Found(key, made.value, made.phrasing.confidence) for key, made in latest.items()]


def is_bare(text: str) -> bool:
    """Whether the message states a preference and, courtesy aside, nothing else."""
    made = [statement for statement in statements(text, _PHRASINGS) if statement.phrasing.bare]
    return bool(made) and says_only(text, made)


def _one_of(**names: str) -> Callable[[str], str | None]:
    pattern = phrase(*(f"(?P<{value}>{spellings})" for value, spellings in names.items()))
    return lambda word: match.lastgroup if (match := pattern.fullmatch(lowered(word))) else None


_unit = _one_of(
    lbs=r"lbs?|pounds|ფუნტ\w+|фунт\w+",
    kg=r"kgs?|kilos|kilograms|კგ|კილო\w*გრამ\w+|кг|килограм\w+",
    oz=r"oz|ounces|უნცი\w+|унци\w+",
    km=r"km|kilomet(?:er|re)s|კილომეტრ\w+|км|километр\w+",
    miles=r"miles|მილებ\w+|мил(?:и|ях)",
    cm=r"cm|centimet(?:er|re)s|სანტიმეტრ\w+|см|сантиметр\w+",
    inches=r"inches|დუიმ\w+|ინჩ\w+|дюйм\w+",
    celsius=r"celsius|ცელსიუს\w+|цельси\w+",
    fahrenheit=r"fahrenheit|ფარენჰეიტ\w+|фаренгейт\w+",
    metric=r"metric|მეტრულ\w*|метрическ\w+",
    imperial=r"imperial|იმპერიულ\w*|имперск\w+",
)
_currency = _one_of(
    GEL=r"gel|lari|ლარ(?:ი|ში|ებში)|лари|ларах",
    USD=r"usd|dollars|დოლარ\w+|доллар\w+",
    EUR=r"eur|euros?|ევრო\w*|евро",
    GBP="gbp|sterling",
    RUB=r"rub|ro?ubles|რუბლ\w+|рубл\w+",
)
_style = _one_of(
    concise=r"concise(?:ly)?|brief(?:ly)?|short(?:er)?|terse|მოკლე\w*|ლაკონ\w+|(?:по)?коро[тч]\w+"
    r"|кратк\w+|лаконичн\w+",
    detailed=r"detail(?:ed)?|thorough(?:ly)?|long(?:er)?|verbose|დეტალურ\w+|ვრცლად|ვრცელი"
    r"|დაწვრილებით\w*|(?:по)?подробн\w+|развернут\w+",
)
_tone = _one_of(
    formal=r"formal(?:ly)?|ოფიციალურად|თქვენობით|официально|вы",
    casual=r"casual(?:ly)?|informal(?:ly)?|შენობით|неформально|ты",
)
_NO_NAME = phrase(
    r"back|now|later|soon|asap|maybe|crazy|today|tonight|tomorrow|urgent(?:ly)?|immediately|please"
    r"|pls|plz|again|instead|anytime|directly|not|(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    "რა|ასე|ისე|არ|так|не|как",
)
_KNOWN_NAMES = frozenset(map(georgian.fold, GIVEN_NAMES))


def _name(typed: str) -> str | None:
    """Without a capital to mark it, a name must be a known one: "call me quick" gives none."""
    marked = typed.istitle() and not _NO_NAME.fullmatch(lowered(typed))
    return typed if marked or georgian.fold(typed) in _KNOWN_NAMES else None


def _scope(typed: str) -> str | None:
    return typed if any(map(str.isdigit, typed)) or _name(typed) else None


def _measure(things: str) -> tuple[str, ...]:
    """Choosing a unit or a currency for `things` in general, as opposed to converting one."""
    return (
        f"(?:i(?:'d| would)? (?:prefer|like)|i always use|use|stick to|switch to|default to)"
        f"(?: to use| using| to see)?(?:(?: my)? (?:{things}) in)?(?: the)?"
        f" (?:us |georgian )?{_WORD}"
        f"(?: units| system)?(?: for (?:{things}))?"
        "(?: (?:over|instead of|rather than|not) \\w+)?",
        f"(?:show|give|display|list|quote|report|i want)(?: me)?(?: all| the)? (?:{things}) in"
        f" (?:us |georgian )?{_WORD}",
        f"(?:answer|reply|respond) in {_WORD}(?: units)?",
        f"my (?:preferred|default) (?:units?|currency) (?:is|are) {_WORD}",
        f"(?:(?:{things}) )?(?:ყოველთვის )?{_WORD}(?: სისტემა)? (?:მირჩევნია|გამოიყენეთ?)",
        f"(?:{things}) (?:ყოველთვის )?{_WORD} (?:{_KA_SHOW})",
        f"(?:(?:{things}) (?:ყოველთვის )?(?:{_KA_SHOW})|(?:{_KA_SHOW}) (?:{things})) {_WORD}",
        f"(?:მირჩევნია|გამოიყენეთ?|(?:я )?предпочитаю|используй(?:те)?) {_WORD}"
        "(?: систему| სისტემა)?",
        f"(?:(?:{_RU_SHOW})(?: мне)?(?: (?:{things}))?|(?:{things}) (?:{_RU_SHOW})) в {_WORD}",
    )


_WORD = r"([\w']+)"
_NAME = r"([^\W\d_]{2,24}(?:['-][^\W\d_]{1,15})?)"
_ID = r"#?(\w[\w-]{0,39})"
_KA_SHOW = "მაჩვენეთ?|მითხარით?|მომწერეთ?|დამიწერეთ?"
_KA_ADDRESS = "მიპასუხეთ?|მელაპარაკეთ?|მომმართეთ?|მომწერეთ?"
_RU_SHOW = "показывай(?:те)?|указывай(?:те)?|пиши(?:те)?|считай(?:те)?"
_ANSWERS = "(?:answers|replies|responses|messages|explanations)"
_PLACE = "(?:scope|store|shop|branch|warehouse|location|site|facility|workspace|project)"
_KA_PLACE = "(?:ფილიალი|მაღაზია|საწყობი)"
_RU_PLACE = "(?:филиал|магазин|склад)"

_MANNER = phrase(
    f"(?:be|keep (?:it|things|(?:your |the )?{_ANSWERS}))(?: more| very)? {_WORD}"
    "(?: and (?:simple|sweet|to the point))?",
    f"(?:answer|reply|respond|(?:talk|speak) to me)(?: more| in(?: more)?)? {_WORD}",
    f"(?:i(?:'d| would)? (?:prefer|like|want)|give(?: me)?)(?: more)? {_WORD} {_ANSWERS}",
    f"i (?:prefer|like|want) (?:my |your |the )?{_ANSWERS} {_WORD}",
    f"{_WORD} {_ANSWERS}(?=,? (?:only|please))",
    f"(?:უფრო )?{_WORD} (?:{_KA_ADDRESS}|პასუხები (?:მირჩევნია|მინდა))",
    f"(?:{_KA_ADDRESS})(?: უფრო)? {_WORD}",
    f"(?:отвечай(?:те)?|пиши(?:те)?|будь(?:те)?|обращай(?:ся|тесь)(?: ко мне)? на)"
    f"(?: мне)? {_WORD}",
    f"(?:я )?(?:предпочитаю|люблю) {_WORD} ответы",
)
_WEIGHTS = (
    r"weights?|distances?|sizes|temperatures?|measurements|everything|წონა|წონები|вес|размеры"
)
_PRICES = r"prices|amounts|totals|costs|everything|ფასები|თანხები|цены|суммы"

_PHRASINGS = (
    *requests.PHRASINGS,
    Phrasing(phrase(*_measure(_WEIGHTS)), _unit, "preferred_units"),
    Phrasing(phrase(*_measure(_PRICES)), _currency, "preferred_currency"),
    Phrasing(_MANNER, _style, "response_style"),
    Phrasing(_MANNER, _tone, "response_tone"),
    Phrasing(
        phrase(
            f"(?:call me|address me as|refer to me as|i go by|i prefer to be called) {_NAME}",
            f"(?:(?:зови|называй)(?:те)? меня|დამიძახეთ?) {_NAME}",
            f"{_NAME} დამიძახეთ?",
        ),
        _name,
        "preferred_name",
    ),
    # Never a whole message: it may answer "in whose name is the booking?".
    Phrasing(
        phrase(
            f"(?:my name(?: is|'s)|меня зовут|ჩემი სახელია|მე მქვია) {_NAME}(?: \\w+(?=$|[.,!]))?",
            f"(?:მე )?{_NAME} მქვია",
        ),
        _name,
        "preferred_name",
        confidence=0.75,
        bare=False,
    ),
    Phrasing(
        phrase(
            f"(?:my default {_PLACE} is|set (?:my |the )?default {_PLACE} to) {_ID}",
            f"default to {_PLACE} {_ID}",
            f"use {_PLACE} {_ID} (?:by|as(?: my| the)?) default",
            f"always use {_PLACE} {_ID}",
            f"ჩემი (?:ძირითადი|ნაგულისხმევი) {_KA_PLACE}(?:ა|ს? არის) {_ID}",
            f"(?:мой )?{_RU_PLACE} по умолчанию(?: [-—–]|:)? {_ID}",
            f"по умолчанию используй(?:те)? {_RU_PLACE} {_ID}",
        ),
        _scope,
        "default_scope",
    ),
)
