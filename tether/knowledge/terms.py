"""The terms under which a chunk is filed and a question is looked up.

A word gives its stem, and its runs of four letters. The runs find what no stemmer does: a Georgian
verb under other prefixes, a compound, a slip of the finger. Georgian is folded first, so its two
scripts meet. A term is a hash, which keeps the index narrow.
"""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import chain

from tether.language import georgian, words
from tether.language.detection import detect

RUN = 4
END_WORDS = 24  # Of a long message the two ends are read: what is pasted sits between them.
DETECTED_CHARACTERS = 160
LATIN_TYPED = ("ka-Latn", "ru-Latn")

# A chunk packs each of its terms into one integer: the term, IN_HEADING and the weight.
TERM_SHIFT = 9
IN_HEADING = 256
FULL_WEIGHT = 255

# BM25. Chunks are of bounded size, so a fixed usual length stands in for the library's average.
SATURATION = 1.2
LENGTH_EFFECT = 0.75
USUAL_WORDS = 70
HEADING_COUNT = 2
# A text tends to name its subject first.
OPENING_WORDS = 30
OPENING_BONUS = 0.6

# People ask for "the policy" whatever the document calls itself.
_POLICY = "policy terms conditions rules политика условия правила პოლიტიკა პირობა წესი"
# How a question is put, rather than what it is about.
_ASKING = """
tell know explain want like need wonder question information info hi hello hey thanks thank
скажите скажи расскажите расскажи подскажите подскажи объясните знать узнать хочу хотел могу нужно
надо сколько каков какова каковы вопрос информация здравствуйте привет спасибо
მითხარი მითხარით მითხრათ მეტყვით ამიხსენით მაინტერესებს მინდა ვიცოდე გავიგო როგორია როგორი რამდენი
რამდენ რაა კითხვა ინფორმაცია გამარჯობა მადლობა
"""
# Words that any text may hold, so that sharing them proves nothing.
_VAGUE = """
long soon far often take get got make go come give put say see look find use try help happen offer
provide available possible time day week month year today tomorrow now last next new good best one
thing way people
долго скоро идет идут идти делать сделать получить взять дать занимает помочь бывает время день
дней неделя месяц год сегодня завтра сейчас новый хороший один люди
ხანი ხანში მალე სჭირდება ხდება მოხდება შემიძლია შეგიძლიათ შესაძლებელი გავაკეთო მივიღო დრო დღე კვირა
თვე წელი დღეს ხვალ ახლა ახალი კარგი ერთი ხალხი
"""
_MINE = "my мой моя мое мои moy moi moj moya ჩემი chemi cemi"


@dataclass(frozen=True, slots=True)
class Reading:
    """A word, taken to be in one language."""

    stem: int
    runs: tuple[int, ...] = ()
    likenesses: tuple[tuple[int, ...], ...] = ()  # Stretches of runs that stand for the word.

    def is_among(self, terms: Container[int]) -> bool:
        return self.stem in terms or any(
            all(run in terms for run in stretch) for stretch in self.likenesses
        )


Word = tuple[Reading, ...]


@dataclass(frozen=True)
class Question:
    words: list[Word]
    vague: set[Word]
    personal: bool  # "Where is my order?" asks what no document can know.

    @property
    def terms(self) -> set[int]:
        return {term for word in self.words for term in _terms(word)}


def of_question(text: str) -> Question:
    language = detect(text)
    found = list(dict.fromkeys(_words(text, language, _guesses(language))))
    subject = [word for word in found if not _is_one_of(word, _ASKING_STEMS)] or found
    vague = {word for word in subject if _is_one_of(word, _VAGUE_STEMS)}
    if len(subject) > 1:
        vague.add(_POLICY_WORD)
    personal = not set(_MINE.split()).isdisjoint(words.words(text))
    del subject[END_WORDS:-END_WORDS]
    return Question(subject, vague, personal)


def of_word(token: str, language: str | None) -> Word:
    return _word(token, language, _guesses(language))


def is_vague(word: Word) -> bool:
    return word == _POLICY_WORD or _is_one_of(word, _VAGUE_STEMS | _ASKING_STEMS)


def _guesses(language: str | None) -> tuple[str, ...]:
    # A word or two in Latin letters cannot be told apart, and a false reading finds nothing.
    return (language,) if language and language in ("en", *LATIN_TYPED) else LATIN_TYPED


def held_by(text: str) -> frozenset[int]:
    return frozenset(packed >> TERM_SHIFT for packed in of_chunk(text, ""))


def of_chunk(text: str, headings: str) -> list[int]:
    """A chunk's packed terms, each weighed by BM25 for its count."""
    language = detect(text[:DETECTED_CHARACTERS])
    language, guesses = (language, (language,)) if language in LATIN_TYPED else (None, ())
    body = _words(text, language, guesses)
    headed = {term for word in _words(headings, language, guesses) for term in _terms(word)}
    counts: dict[int, float] = defaultdict(float, dict.fromkeys(headed, HEADING_COUNT))
    for place, word in enumerate(body):
        worth = 1 + OPENING_BONUS * max(0, 1 - place / OPENING_WORDS)
        for term in _terms(word):
            counts[term] += worth
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * len(body) / USUAL_WORDS)
    return [
        term << TERM_SHIFT
        | IN_HEADING * (term in headed)
        | int(FULL_WEIGHT * count / (count + damping))
        for term, count in counts.items()
    ]


def _terms(word: Word) -> list[int]:
    runs = dict.fromkeys(reading.runs for reading in word)  # A nominative shares its word's.
    return [*(reading.stem for reading in word), *chain.from_iterable(runs)]


def _is_one_of(word: Word, stems: frozenset[int]) -> bool:
    return any(reading.stem in stems for reading in word)


def _words(text: str, language: str | None, guesses: tuple[str, ...]) -> list[Word]:
    return [word for token in words.tokens(text) if (word := _word(token, language, guesses))]


@lru_cache(maxsize=8_192)
def _word(token: str, language: str | None, guesses: tuple[str, ...]) -> Word:
    if words.is_stop_word(token, language):
        return ()
    lower = token.lower()
    word: Word = (_reading(lower),)
    if georgian.is_georgian(lower):
        word += _nominative(lower, word[0])
    elif lower.isascii() and not lower.isdigit():
        if "ka-Latn" in guesses:
            word += tuple(map(_georgian, sorted(georgian.readings(token))))
            word += _nominative(token, word[-1])
        if "ru-Latn" in guesses:
            word += (_reading(words.to_cyrillic(lower)),)
    return _POLICY_WORD if _is_one_of(word, _POLICY_STEMS) else word


def _reading(word: str) -> Reading:
    if georgian.is_georgian(word):
        return _georgian(georgian.fold(word))
    stem = words.stem(word)
    runs = () if word.isdigit() else _runs("", stem)
    # Stemmers part "deliver" from "delivery", which still begin with the same five letters.
    return Reading(_term("=", stem), runs, _stretches(runs[:-1], max(3, 3 * len(runs) // 4))[:1])


def _georgian(key: str) -> Reading:
    stem, runs = georgian.stem(key), _runs("ka", key)
    # A verb's forms share little more than its root: five letters, wherever they are in the stem.
    return Reading(_term("=ka", stem), runs, _stretches(runs[1 : len(stem) - RUN + 2], 2))


def _nominative(token: str, reading: Reading) -> Word:
    """A further reading, where the stem is not the one under which the bare noun is filed."""
    stem = _georgian(key).stem if (key := georgian.nominative(token)) else reading.stem
    return () if stem == reading.stem else (replace(reading, stem=stem),)


def _runs(kind: str, word: str) -> tuple[int, ...]:
    marked = f" {word} "
    return tuple(_term(kind, marked[start : start + RUN]) for start in range(len(marked) - RUN + 1))


def _stretches(runs: tuple[int, ...], length: int) -> tuple[tuple[int, ...], ...]:
    return tuple(runs[start : start + length] for start in range(len(runs) - length + 1))


def _term(kind: str, letters: str) -> int:
    return int.from_bytes(blake2b(f"{kind}:{letters}".encode(), digest_size=6).digest())


def _stems(listed: str) -> frozenset[int]:
    return frozenset(_reading(word).stem for word in listed.split())


_POLICY_STEMS, _ASKING_STEMS, _VAGUE_STEMS = _stems(_POLICY), _stems(_ASKING), _stems(_VAGUE)
_POLICY_WORD: Word = (_reading("policy"),)
