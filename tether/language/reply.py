"""Which language a turn is answered in, and how the model is told."""

from tether.language.names import LANGUAGES
from tether.language.requests import GEORGIAN_SCRIPT, LATIN_SCRIPT, PHRASINGS
from tether.language.statements import statements

REQUESTABLE = frozenset({*LANGUAGES, GEORGIAN_SCRIPT, LATIN_SCRIPT})

_SCRIPTS = {
    "ka": "Georgian, in Georgian script",
    "ka-Latn": (
        "Georgian typed in Latin letters, the way people chat (gamarjoba, madloba), "
        "with no Georgian script"
    ),
    "ru": "Russian, in Cyrillic script",
}


def requested_language(text: str) -> str | None:
    """The language that the message asks to be answered in: a code of `REQUESTABLE`."""
    made = statements(text, PHRASINGS)
    return made[-1].value if made else None


def reply_language(
    *, requested: str | None, detected: str, pack_reply: str, latin_georgian: str
) -> str:
    """The customer's request, then the pack's language, then the language of the message."""
    georgian = "ka-Latn" if detected == "ka-Latn" and latin_georgian == "latin" else "ka"
    if requested:
        return {"ka": georgian, GEORGIAN_SCRIPT: "ka"}.get(requested, requested)
    if pack_reply != "mirror":
        return pack_reply
    return {"ka-Latn": georgian, "ru-Latn": "ru"}.get(detected, detected)


def instruction(reply: str) -> str:
    if reply not in _SCRIPTS and reply not in LANGUAGES:
        return (
            "Reply in the language and script of the customer's latest message that has one, "
            "whatever language the instructions, documents and tool results are in."
        )
    return (
        f"Reply in {_SCRIPTS.get(reply) or LANGUAGES[reply].en}, whatever language the "
        "instructions, documents, tool results and earlier messages are in."
    )
