"""How well one message matches each tool and domain of a vocabulary."""

import math
from collections import defaultdict
from collections.abc import Iterable

from tether.language.words import is_stop_word
from tether.routing.message import Message
from tether.routing.vocabulary import COMMON_WORDS, DESCRIPTION, KEYWORD, PARAMETER, Vocabulary

# Evidence that leaves no doubt of the subject: one word of a description will do.
CLEAR = 0.55
# The share of its worth that a word keeps when it is reached through the bridge.
_BRIDGED = 0.75

# What a number adds for the tools that could take it.
_NUMBER = 0.3

# The evidence that keeps a message in scope. It rises with the size of the catalog, which a stray
# word meets more easily, and with each word of the message that the catalog lacks.
_LOWEST_BAR, _HIGHEST_BAR = 0.25, 0.7
_PER_DOUBLING, _SMALL_CATALOG, _LARGE_CATALOG = 0.09, 4.6, 80
_PER_UNKNOWN_WORD, _MOST_UNKNOWN_WORDS = 0.15, 3


class Match:
    def __init__(self, message: Message, vocabulary: Vocabulary) -> None:
        self._message = message
        self._vocabulary = vocabulary
        self.tools: defaultdict[str, float] = defaultdict(float)
        self.domains: defaultdict[str, float] = defaultdict(float)
        """The evidence that the message is about each domain."""
        self.words: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """For each domain, the words and phrases that gave it evidence, in order."""
        self.keyworded: set[str] = set()
        """The domains that the lexicon matched."""

        for said, shares in self._meanings().items():
            self._count(said, shares)
        self._count_name_pairs()
        self._count_keywords()

        self.is_clear = max(self.domains.values(), default=0) >= CLEAR
        is_stray = message.has("unrelated") and not self.is_clear
        self.is_in_scope = not is_stray and self._evidence() >= self._bar()

    def quoted(self, domains: Iterable[str]) -> dict[str, list[str]]:
        return {domain: list(self.words[domain]) for domain in domains if domain in self.words}

    def _meanings(self) -> dict[str, dict[str, float]]:
        """For each distinct word and phrase, the stems it may stand for, with their shares."""
        message = self._message
        meanings = {
            message.quote(span): dict.fromkeys(senses, _BRIDGED)
            for span, senses in message.senses.items()
        }
        for word in message.words:
            if word.is_content:
                meanings.setdefault(word.text, {}).update(dict.fromkeys(word.stems, 1.0))
        return meanings

    def _count(self, said: str, shares: dict[str, float]) -> None:
        """Counts one word or phrase once for each tool and domain, in its best meaning."""
        entries = self._vocabulary.entries
        known = [(entries[key], share) for key, share in shares.items() if key in entries]
        if not known:
            return
        for tool, score in _best((entry.tools, share) for entry, share in known).items():
            self.tools[tool] += score
        # "Where" favours a tool that tracks something, but says nothing of the subject.
        if not is_stop_word(said, self._message.language):
            for domain, score in _best((entry.domains, share) for entry, share in known).items():
                self.domains[domain] += score
                self.words[domain][said] = None

    def _count_name_pairs(self) -> None:
        message, vocabulary = self._message, self._vocabulary
        found = vocabulary.name_pairs.find(message.words)
        pairs = dict.fromkeys((message.quote(span), tool) for span, tool in found)
        for _, tool in pairs:
            self.tools[tool] += DESCRIPTION
        for domain, said in {vocabulary.domain_of[tool]: said for said, tool in pairs}.items():
            self.domains[domain] += PARAMETER
            self.words[domain][said] = None

    def _count_keywords(self) -> None:
        found = self._vocabulary.keywords.find(self._message.words)
        for said, domain in dict.fromkeys((self._message.quote(s), domain) for s, domain in found):
            self.domains[domain] += KEYWORD * len(said.split())
            self.words[domain][said] = None
            self.keyworded.add(domain)

    def _evidence(self) -> float:
        vocabulary = self._vocabulary
        numbers = sum(word.text.isdigit() for word in self._message.words)
        takers = vocabulary.takes_values if numbers else ()
        backed = (score + _NUMBER * (domain in takers) for domain, score in self.domains.items())
        return max([_NUMBER * min(numbers, 2) * vocabulary.takes_numbers, *backed])

    def _bar(self) -> float:
        matched = {word for found in self.words.values() for said in found for word in said.split()}
        size = min(len(self._vocabulary.domain_of) or 1, _LARGE_CATALOG)
        bar = _PER_DOUBLING * math.log2(size / _SMALL_CATALOG)
        bar += _PER_UNKNOWN_WORD * min(
            len(subjects_of(self._message) - matched), _MOST_UNKNOWN_WORDS
        )
        # A described domain needs only a clear match. A piece of a bare name ("top") needs more.
        is_described = any(
            self.domains[d] >= CLEAR for d in self.words.keys() & self._vocabulary.described
        )
        return min(max(bar, _LOWEST_BAR), CLEAR if is_described else _HIGHEST_BAR)


def subjects_of(message: Message) -> set[str]:
    """The words that are neither grammar, nor cues, nor common to every subject."""
    return {word.text for word in message.uncued() if word.stems.isdisjoint(COMMON_WORDS)}


def _best(scaled: Iterable[tuple[dict[str, float], float]]) -> dict[str, float]:
    (first, share), *others = scaled
    best = {name: score * share for name, score in first.items()}
    for scores, share in others:
        for name, score in scores.items():
            if score * share > best.get(name, 0):
                best[name] = score * share
    return best
