"""Which messages are refused without a model. A lost customer costs more than a stray answer."""

from tether.language.phrases import lowered, phrase
from tether.language.words import stem
from tether.routing.match import Match, subjects_of
from tether.routing.message import Message

_BRIDGED_LANGUAGES = ("ka", "ka-Latn", "ru", "ru-Latn")
# Senses of the bridge that mark a customer, whether or not the catalog has a tool for them.
_TRADE = frozenset(
    stem(word)
    for word in """account booking buy delivery discount invoice order payment price product refund
    size stock subscription warranty""".split()  # noqa: SIM905
)

_GAP = r"(?: [\w'+#-]+){0,4}"
# What ends a noun phrase, so that "a story" counts and "a story book" does not.
_END = (
    r"(?= ?(?:[^\w\s]|$)"
    r"| (?:about|on|for|of|in|that|to|which|with|like|please|today|tomorrow|this|now)\b)"
)
# English goods are named after any subject ("rain jacket"), so it takes a whole request to tell.
_STRAY_REQUEST = phrase(
    # To write or entertain.
    rf"(?:write|compose|tell|sing|recite|generate|make up|give me|know|hear){_GAP}"
    rf" (?:poem|joke|riddle|story|essay|song|haiku|limerick|sonnet|rap|fun fact)s?{_END}",
    rf"^(?:a )?(?:joke|poem|riddle|weather|horoscope){_END}|make me laugh|(?:flip|toss) a coin",
    rf"(?:recommend|suggest|best|good){_GAP} (?:movie|film|tv show|song)s?{_END}",
    # To program, or to do schoolwork.
    rf"(?:write|generate|debug){_GAP} (?:python|javascript|java|sql|bash|regex|function|script)",
    rf"(?:do|solve|help|finish|write){_GAP} (?:homework|equation){_END}|solve (?:for )?\d*x",
    r"(?:square root|derivative|integral) of|how do (?:you|i) say",
    r"translate \S.{0,60} (?:in)?to \w+",
    r"what(?:'?s| is) \d+ ?(?:[+*/]|plus|minus|times|divided by) ?\d+",
    r"explain (?:quantum|relativity|evolution|gravity|photosynthesis|the theory)",
    # To foretell.
    rf"(?:what|how)(?:'?s| is| will)(?: the| today's| tomorrow's) weather(?:{_END}| be| going)",
    r"weather (?:forecast|today|tomorrow|like)|(?:will it|is it going to) (?:rain|snow)",
    rf"is it (?:raining|snowing)|horoscope{_END}",
    # General knowledge, politics, games and cooking.
    r"who (?:won|will win|invented|discovered|painted|wrote|composed|directed|sang)",
    rf"who(?:'?s| is| was){_GAP} (?:president|prime minister|king of|queen of|richest)",
    r"(?:capital|population) of|meaning of life|speed of light|what time is it in",
    r"(?:tallest|highest|longest|largest|biggest|deepest) (?:mountain|river|ocean|country|planet)",
    rf"(?:how|when|why|what){_GAP} (?:planets|the moon|the universe|dinosaurs|world war|the sky)",
    rf"(?:score|result) of{_GAP} (?:game|match)",
    r"(?:football|soccer|basketball) (?:scores?|results?)",
    r"(?:who|whom|which party)(?: \w+){0,3} vote|(?:the|next|presidential) elections?",
    rf"(?:think|opinion){_GAP} (?:politics|religion|the president|the government)",
    rf"when (?:did|was){_GAP} (?:war|revolution|invented|discovered)",
    r"(?:should i|how to) invest in|(?:lottery|lotto) numbers|pretend (?:to be|you)|role-?play",
    r"(?:latest|today's|world) (?:news|headlines)(?! (?:on|about|of))",
    r"recipe for|how (?:do i|do you|to) (?:cook|bake)|(?:give me|share) a(?: \w+){0,2} recipe",
)


def is_refused(text: str, message: Message, match: Match, *, strict: bool) -> bool:
    if strict and not (match.is_in_scope or _deserves_the_model(message)):
        return True
    if match.is_clear or any(senses & _TRADE for senses in message.senses.values()):
        return False
    if message.language in _BRIDGED_LANGUAGES:
        return _asks_about_a_stray_subject(text, message)
    return bool(_STRAY_REQUEST.search(" ".join(lowered(text).split())))


def _asks_about_a_stray_subject(text: str, message: Message) -> bool:
    asks = "?" in text or message.has("inquiry", "request", "help")
    words = message.words
    return any(
        # A Georgian genitive describes the next word: ფეხბურთის ბუცები are football boots.
        not (words[at].text.endswith(("ის", "is")) and at + 1 < len(words))
        or message.is_at(at + 1, "unrelated")
        for at in message.positions("unrelated")
        if asks or at == 0 or len(subjects_of(message)) <= 1 + message.is_at(at - 1, "unrelated")
    )


def _deserves_the_model(message: Message) -> bool:
    """Whether a strict scope lets in a message that matches nothing."""
    if message.language in _BRIDGED_LANGUAGES:
        return not message.has("unrelated")
    if message.language not in ("en", None):
        return True
    if message.has("unrelated"):
        return False
    is_bare_value = message.has_number and not message.has("inquiry") and not message.uncued()
    is_call_for_help = message.has("help") and not subjects_of(message)
    return is_bare_value or is_call_for_help or message.asks_the_way
