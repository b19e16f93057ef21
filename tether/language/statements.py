"""Finds what a customer asks for, and passes over what they negate, quote or only ask about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tether.language.phrases import lowered, phrase

# An instruction stands at either end of a long message. What lies between was pasted.
END_CHARACTERS = 400
MAX_CLAUSE = 120

PLEASE = "please|pls|plz|kindly|გთხოვთ?|თუ შეიძლება|пожалуйста|плиз"
_ALWAYS = (
    "only|just|always|now|instead|again|from now on|going forward|in (?:the )?future|by default"
    "|მხოლოდ|ყოველთვის|ამიერიდან|აწი|მომავალში|ახლა|ჯობია|ხოლმე"
    "|только|всегда|теперь|отныне|впредь|лучше"
)
_WILL_YOU = (
    "(?:can|could|would|will) (?:you|u)|(?:can|could|shall) we|let'?s|you can|are you able to"
    "|(?:i |i'd |i would )?(?:want|need|like|prefer) (?:you to|(?:that |if )you)|try to"
    "|remember(?: to| that)?"
    "|შეგიძლიათ?|შეიძლება|იქნებ|მოდით?|(?:не )?мог(?:ли)? бы(?: вы| ты)?|(?:вы |ты )?може(?:те|шь)"
    "|можно|прошу|давай(?:те)?"
)
_JOINS = "and|but|so|then|also|და|მაგრამ|и|но|а"
_GREETS = "hi|hello|hey|ok|okay|sorry|actually|გამარჯობა|სალამი|привет|здравствуйте"

_CLAUSE_START = re.compile(r".*(?:[.,;:!?(—–]| - )", re.DOTALL)
_LEAD_IN = re.compile(f"(?:{phrase(PLEASE, _ALWAYS, _WILL_YOU, _GREETS).pattern} )+$")
_ASKS = phrase(PLEASE, _WILL_YOU)
_OPENS = re.compile(rf"(?:^\W*|\d |{phrase(_JOINS).pattern} )$")
_GOVERNS = phrase(
    "no|not|never|ever|don'?t|\\w+n't|cannot|cant|stop|why|how|when|if|whether|who|that|to"
    "|says?|said|i|we|you|they|he|she|it|agents?|staff|support|team|operators?|people"
    "|an?|the|my|your|their|any|can|could|will|would|should|must"
    "|არ|ნუ|ვერ|აღარ|ნუღარ|რატომ|თუ|не|нельзя|надо|нужно|хватит|почему|зачем|как|если|ли|кто|где"
)
_ASKS_ABOUT = re.compile(r" *(?:do|does|did|is|are|can|will|why)\b")
_CLOSES = re.compile(
    rf" *(?:$|[^\w\s]|{phrase(PLEASE, _ALWAYS, _JOINS, 'not|because|thanks|არა|не').pattern})"
)
_COURTESY = phrase(
    "(?:i )?(?:don'?t|do not|can'?t) (?:speak|understand|know|read)(?: \\w+(?:ian|ish))?",
    "(?:\\w+ული )?(?:არ|ვერ) (?:მესმის|ვიცი|გავიგე)",
    "(?:я )?не (?:понимаю|говорю|знаю)(?: по[- ]\\w+)?",
    "good (?:morning|afternoon|evening)|thank you|thanks|thx|excuse me|if (?:you can|possible)",
    "there|no|yes|by the way|btw|(?:to|with|for) me|all the time",
    "გამარჯობათ|გმადლობთ?|მადლობა|ბოდიში|უკაცრავად|კარგი|არა",
    "добрый (?:день|вечер)|доброе утро|спасибо|извините|простите|хорошо|нет|если можно",
    PLEASE,
    _ALWAYS,
    _WILL_YOU,
    _JOINS,
    _GREETS,
)


@dataclass(frozen=True)
class Phrasing:
    pattern: re.Pattern[str]
    read: Callable[[str], str | None]  # From the group that matched, as typed, to its meaning.
    key: str
    confidence: float = 0.9
    anywhere: bool = False  # So plainly a command that it need not be a clause of its own.
    bare: bool = True  # Whether it can be all that a message is for.


@dataclass(frozen=True)
class Statement:
    phrasing: Phrasing
    value: str
    start: int
    end: int


def statements(text: str, phrasings: Iterable[Phrasing]) -> list[Statement]:
    """In the order they were made."""
    typed = _tidied(text)
    said = lowered(typed)
    found = []
    for phrasing in phrasings:
        for match in phrasing.pattern.finditer(said):
            value = phrasing.read(typed[slice(*match.span(match.lastindex or 0))])
            if value and _is_meant(said, match, anywhere=phrasing.anywhere):
                found.append(Statement(phrasing, value, *match.span()))
    return sorted(found, key=lambda statement: (statement.end, -statement.start))


def says_only(text: str, made: list[Statement]) -> bool:
    """Whether nothing but courtesy is left of a message once these statements are taken out."""
    if len(text) > 2 * END_CHARACTERS:
        return False
    rest = lowered(_tidied(text))
    for statement in made:
        start, end = statement.start, statement.end
        rest = rest[:start] + " " * (end - start) + rest[end:]
    return not any(map(str.isalnum, _COURTESY.sub("", rest)))


def _tidied(text: str) -> str:
    """One space between words, and a full stop for a line break."""
    if len(text) > 2 * END_CHARACTERS:
        # The x stands for the words cut out, so half a sentence does not read as a whole clause.
        text = f"{text[:END_CHARACTERS]}x\nx{text[-END_CHARACTERS:]}"
    return ". ".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def _is_meant(said: str, match: re.Match[str], *, anywhere: bool) -> bool:
    before = _CLAUSE_START.sub("", said[max(match.start() - MAX_CLAUSE, 0) : match.start()], 1)
    head = _LEAD_IN.sub("", before)
    asks = _ASKS.search(before, len(head))
    last_word = "".join(head.split()[-1:])
    if last_word.endswith(tuple("\"'«„“")) and head.strip() != last_word:
        return False
    if _GOVERNS.fullmatch(last_word) or (_ASKS_ABOUT.match(head) and not asks):
        return False
    return anywhere or bool((asks or _OPENS.search(head)) and _CLOSES.match(said, match.end()))
