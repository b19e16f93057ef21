"""Whether a message asks for a write and for nothing else.

"Cancel the tea from order 1044" has all that `cancel_order` needs, and means something that it
cannot do. So a word that is not known to be harmless stands in the way.
"""

from tether.direct.options import Call
from tether.direct.subjects import Term, terms_of, words_of
from tether.language.words import words
from tether.routing.message import Message
from tether.routing.vocabulary import subject_words
from tether.tools.tool import Tool

_HARMLESS = (
    *("greeting", "thanks", "filler", "assent", "request", "permission", "help"),
    *("mine", "possessive", "reference", "link"),
)


def is_whole(message: Message, call: Call) -> bool:
    names, given = call.subject.name, call.given
    given |= {word for name in call.reading.arguments for word in words(name)}
    naming = {term.text: term for term in terms_of(message) if names.account_for(term)}
    phrased = {
        at
        for span, senses in message.senses.items()
        if senses & names.senses
        for at in range(*span)
    }
    return not _names_twice(call.tool, list(naming.values())) and all(
        word.text in given or word.text in naming or at in phrased or message.is_at(at, *_HARMLESS)
        for at, word in enumerate(message.words)
    )


def _names_twice(tool: Tool, naming: list[Term]) -> bool:
    """In "refund the delivery of my order" both nouns can mean an order, and only one does."""
    things = [words_of(word) for word in subject_words(tool.name)[1:]]
    return any(sum(bool(thing.account_for(term)) for term in naming) > 1 for thing in things)
