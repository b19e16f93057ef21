"""Whether a whole message is a plain yes or no. A yes moves money, so any doubt is neither."""

import re

from tether.language.phrases import lowered, phrase

MAX_CHARACTERS = 80

# "Cancel" and "stop" are in neither list: of a pending cancellation they would mean yes.
# "ok", "კარგი" and "хорошо" acknowledge without agreeing.
_YES = phrase(
    "yes|yeah|yep|yup|(?:i )?(?:confirm|approve|agree)(?: it)?|confirmed|approved|go ahead|do it",
    "proceed",
    "კი ბატონო|კი|დიახ|ვადასტურებ|დაადასტურეთ?|ვეთანხმები|თანახმა ვარ",
    r"(?:ხო|ჰო)(?!\W*(?:ხო|ჰო))",  # "hoho" and "xoxo" are not a yes.
    "да|(?:я )?(?:подтверждаю|согласен|согласна)|подтвердить|подтверди(?:те)?",
)
_NO = phrase(
    "no|nope|nah|(?:i )?(?:reject|decline)(?: it)?|(?:do not|don'?t) (?:do it|confirm|proceed)",
    "არა|არ მინდა|არ ვადასტურებ|არ ვეთანხმები|უარს ვამბობ",
    "нет|(?:я )?не (?:подтверждаю|согласен|согласна)|не надо|не нужно|отклонить|отклоняю",
)
_POLITE = phrase(
    "please|pls|plz|thanks|thank you",
    "გთხოვთ?|თუ შეიძლება|გმადლობთ?|მადლობა",
    "пожалуйста|спасибо",
)
# Beside a yes these strengthen it. Alone they may be irony or a mere nod.
_EMPHATIC = phrase("sure|of course|ok|okay", "რა თქმა უნდა|კარგი", "конечно|хорошо|давай(?:те)?")
_PUNCTUATION = re.compile(r"[\s,.!\-–—👍✅🙏🙂😊\ufe0f]+")


def consent(text: str) -> bool | None:
    if len(text) > MAX_CHARACTERS or ".." in text:  # Trailing off is hesitation.
        return None
    # Punctuation stays until the phrases are gone: "не, надо" is not "не надо".
    said = " ".join(lowered(text).split())
    rest, noes = _NO.subn("", said)
    rest, yeses = _YES.subn("", rest)
    rest = _POLITE.sub("", rest)
    if yeses:
        rest = _EMPHATIC.sub("", rest)
    if _PUNCTUATION.sub("", rest) or bool(yeses) == bool(noes):
        return None
    return bool(yeses)
