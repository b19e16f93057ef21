"""The ways a customer asks to be answered in a language."""

from functools import partial

from tether.language.names import LANGUAGES
from tether.language.phrases import lowered, phrase
from tether.language.statements import PLEASE, Phrasing

REPLY_LANGUAGE = "reply_language"
# A request for Georgian leaves its script open. These two name it.
GEORGIAN_SCRIPT = "ka-Geor"
LATIN_SCRIPT = "ka-Latn"

_NAME = phrase(
    *(
        f"(?P<{code}>{names.en.lower()}|{names.ka}(?:ად?|ზე)?|{names.ru}(?:ий?|ом|е)?)"
        for code, names in LANGUAGES.items()
    )
)


def _language(name: str) -> str | None:
    return match.lastgroup if (match := _NAME.fullmatch(lowered(name))) else None


_WORD = r"([\w']+)"
_ONLY = f"(?: (?:only|just|always|მხოლოდ|ყოველთვის|только|всегда|лучше|{PLEASE}))?"

_EN_ME = f"(?: (?:back|(?:to |with )?(?:me|us)|my questions))*{_ONLY}"
_EN_ANSWER = f"(?:reply|answer|respond){_EN_ME}"
_EN_TALK = f"(?:write|speak|talk|chat|text|continue|communicate){_EN_ME}"
_EN = f"(?:the )?{_WORD}(?: language)?"

_KA_ANSWER = "მიპასუხეთ?|მიპასუხოთ?|გვიპასუხეთ?|მელაპარაკეთ?|მელაპარაკოთ?|მესაუბრეთ?|მესაუბროთ?"
_KA_TALK = (
    "მომწერეთ?|მომწეროთ?|მწერეთ?|წერეთ?|და(?:მი)?წერეთ?|უპასუხეთ?|ილაპარაკეთ?|ისაუბრეთ?"
    "|ვილაპარაკოთ|ვისაუბროთ|გავაგრძელოთ|გააგრძელეთ?|ლაპარაკობთ?|საუბრობთ?|იცით?"
    "|გადავიდეთ|გადადით?|მირჩევნია"
)
_KA = f"{_WORD}(?: ენაზე)?"
_KA_CAN = f"{_ONLY}(?: (?:შეგიძლიათ?|რომ))?"

_RU_ME = f"(?: (?:мне|нам|со мной))?,?{_ONLY},?"
_RU_ANSWER = f"(?:отвечай(?:те)?|ответь(?:те)?){_RU_ME}"
_RU_TALK = (
    "(?:(?:вы|ты) )?(?:(?:на)?пиши(?:те)?|говори(?:те|шь)?|общай(?:ся|тесь)|отвечать|ответить"
    "|писать|говорить|общаться|продолжим|перейд(?:и|ите|ем)"
    f"|переключи(?:сь|тесь)|давай(?:те)?){_RU_ME}"
)
_RU = f"(?:по[- ]?|на ){_WORD}(?: языке?)?"

_ALONE = r"(?:^|(?<=[.!?] ))"
_request = partial(Phrasing, key=REPLY_LANGUAGE, read=_language)


def _script(code: str, english: str, georgian: str) -> Phrasing:
    letters = f"(?:{english})(?: (?:letters|script|alphabet|characters))"
    asoebit = f"(?:ქართულად,? )?(?:{georgian}) (?:ასოებით|შრიფტით|ანბანით)"
    pattern = phrase(
        f"(?:(?:{_EN_ANSWER}|{_EN_TALK}|type)(?: (?:in )?georgian,?)?"
        f" (?:in|with|using)|use) {letters}",
        f"{asoebit}{_KA_CAN} (?:{_KA_ANSWER}|{_KA_TALK})",
        f"(?:{_KA_ANSWER}|{_KA_TALK}){_ONLY} {asoebit}",
    )
    return Phrasing(pattern, lambda _: code, REPLY_LANGUAGE, 0.95)


PHRASINGS = (
    _request(
        phrase(
            f"{_EN_ANSWER} in {_EN}",
            f"{_KA}{_KA_CAN} (?:{_KA_ANSWER})",
            f"{_RU_ANSWER} {_RU}",
        ),
        confidence=0.95,
        anywhere=True,
    ),
    # A pattern of its own, or "please" before the verb would be read as the language's name.
    _request(phrase(f"(?:{_KA_ANSWER}){_ONLY} {_KA}"), confidence=0.95, anywhere=True),
    _request(
        phrase(
            f"(?:{_EN_TALK} in|(?:do (?:you|u) )?speak{_ONLY}|use|switch(?: back)? to) {_EN}",
            f"(?:switch|change|set)(?: the| my| your)?(?: reply)? language to {_EN}",
            f"my (?:preferred )?language is {_EN}",
            f"i(?: only speak| speak only| only understand) {_EN}",
            f"i(?:'d| would)? (?:prefer|like|want)"
            " (?:(?:your |the |all )?(?:replies|answers|responses)"
            f"|to (?:speak|talk|chat|continue|communicate|be answered)) (?:in )?{_EN}",
            f"(?:{_KA_TALK}){_ONLY} {_KA}",
            f"{_RU_TALK} {_RU}",
            f"(?:я )?хочу,? чтобы (?:ты|вы) (?:отвечал|писал|говорил)и?{_RU_ME} {_RU}",
        )
    ),
    _request(
        phrase(
            f"{_KA}{_KA_CAN} (?:{_KA_TALK})",
            f"{_RU},?{_ONLY},? (?:отвечай(?:те)?|ответь(?:те)?|пиши(?:те)?|говори(?:те|шь)?)",
        )
    ),
    # With no verb it may answer "which edition?", so it must be a sentence of its own.
    _request(
        phrase(
            f"{_ALONE}(?:in |по[- ]|на )?{_WORD},? (?:{PLEASE}|only|можно|შეიძლება)",
            f"{_ALONE}(?:{PLEASE}|(?:а )?можно|შეიძლება),? (?:in |по[- ]|на )?{_WORD}",
            f"^(?:i(?:'d| would)? prefer|(?:я )?предпочитаю) {_WORD}(?: язык)?",
            r"^(?:in |по[- ]|на |(?=\w+ად\b))(\w+)(?=\W*$)",
        ),
        confidence=0.75,
    ),
    _script(LATIN_SCRIPT, "latin|roman", "ლათინური|ინგლისური"),
    _script(GEORGIAN_SCRIPT, "georgian", "ქართული"),
)
