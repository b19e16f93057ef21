"""Whether a message asks for a person now, rather than in case, or besides something else."""

import re
from collections.abc import Set as AbstractSet

from tether.language.phrases import lowered, phrase
from tether.routing.message import Message, readings
from tether.routing.pick import Picker
from tether.routing.vocabulary import Vocabulary

_SENTENCE_END = re.compile(r"[.!?\n]+")
_CLAUSE_END = re.compile(r"[,.;!?\n]+| (?:and|then|и|და) ")
_COURTESY = phrase(
    r"if (?:at all )?possible|if (?:you|i) (?:can|could|may)(?!'| ?not)|if you don'?t mind",
    "если (?:можно|возможно)|თუ (?:შეიძლება|შესაძლებელია)",
)
_NOT_NOW = phrase(
    # A condition or an alternative.
    r"(?<!wondering )(?<!wonder )if|unless|otherwise|in case|failing that",
    r"or (?:\w+ ){0,3}(?:escalate|transfer|connect|put me|speak|talk)",
    "если|иначе|в противном случае|თუ|თუარა|წინააღმდეგ შემთხვევაში",
    # What the customer will do alone, has done, or hopes to avoid.
    r"(?:i|we)(?:'ll| will| might| may)(?! (?:need|want|like|only))|i'?m going to",
    r"(?:was|been) (?:talking|speaking)|without having|rather not|prefer not",
    "свяжусь|позвоню|დავუკავშირდები",
)
_TRIED = phrase(r"tried|trying|asked|attempt\w*|пыта\w+|пробовал\w*|ვცადე|ვცდილობ")


def asks_now(text: str, message: Message) -> bool:
    if not _names_a_person(text, message):
        return False
    return any(
        _names_a_person(sentence, Message(sentence, message.language))
        and not _NOT_NOW.search(_COURTESY.sub("", lowered(sentence)))
        for sentence in _SENTENCE_END.split(text)
    )


def asks_for_more(
    text: str, language: str | None, vocabulary: Vocabulary, tools: AbstractSet[str]
) -> bool:
    """Whether another clause asks for a change that one of the tools could make."""
    clauses = {part: Message(part, language) for part in _CLAUSE_END.split(text)}
    return any(
        vocabulary.worth(tool, changes)
        for part, clause in clauses.items()
        if not clause.has("person", "anybody", "handoff", "contact", "negation", "inquiry")
        if not _TRIED.search(lowered(part)) and (changes := Picker(clause, vocabulary).changes)
        for tool in tools
    )


def _names_a_person(text: str, message: Message) -> bool:
    return any(reading.asks_for_a_person for reading in readings(text, message))
