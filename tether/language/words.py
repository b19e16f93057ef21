"""Text as words, and words as the stems by which their forms find each other."""

import re
import threading
import unicodedata

import Stemmer  # type: ignore[import-not-found]

from tether.language import georgian

# Nothing longer is a word, and cutting there keeps the work on each word constant.
MAX_WORD = 48

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)*|\d+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLAIN = str.maketrans("’ʼ`ёЁ", "'''еЕ", "\u00ad\u200b\u200c\u200d\ufeff\u0301")

_ENGLISH_STOP_WORDS = """
a about above after again all also am an and any anybody anyone anything are aren't as at be
because been before being below between both but by can can't cannot cant could couldn't did
didn't didnt do does doesn't doesnt doing don't dont during each either else even ever every few
for from had hadn't has hasn't have haven't having he her here hers him his how how's i i'd i'll
i'm i've if im in into is isn't it it's its itself ive just kindly let let's many may me might
mine more most much must my myself no nor not of off on once only onto or other our ours out over
own please pls really same shall she should shouldn't so some somebody someone something still
such than that that's the their them then there there's these they this those through to too
under until up upon us very via was wasn't we we'd we're were what what's whats when where where's
whether which while who who's whom whose why will with within without won't would wouldn't yet you
you're your yours
"""
_RUSSIAN_STOP_WORDS = """
а без бы был была были было быть в вам вас ваш ваша ваше ваши ведь во вот все всего всех вы где да
для до его ее ей ему если есть еще же за зачем и из или им их к как какая какие каким каких какое
какой какую ко когда кто куда ли либо меня мне мной мое моего моей моем моему можно мои моих мой мою
моя мы на над нам нас наш наша наши не него нее нет ни них но ну о об он она они оно от очень по под
пожалуйста почему при про с со так также такое там те тебе тебя то тоже только тот тут ты у уже чем
через что чтобы эта эти это этого этой этом этот эту я
"""
_GEORGIAN_STOP_WORDS = """
ამ ამას ამის ან ანუ არ არა არიან არის აქ აქვს გაქვთ გთხოვ გთხოვთ და ეგ ეს ვარ ვერ ვინ თუ თქვენ
თქვენი თქვენს იგი იმ იმის ის ისე იქ იქნება იყო იყოს კი კიდევ მაგრამ მან მას მათ მათი მაქვს მე მიერ
მის მისი ნუ რა რად რამე რას რატომ რაც რით რის როგორ როგორც როდესაც როდის რომ რომელი რომელიც როცა
სად სადაც უკვე უნდა შეიძლება შემიძლია შენ შენი შესახებ ჩემ ჩემი ჩემს ჩვენ ჩვენი ძალიან ხარ ხართ ხოლო
ხომ
"""
STOP_WORDS = frozenset((_ENGLISH_STOP_WORDS + _RUSSIAN_STOP_WORDS + _GEORGIAN_STOP_WORDS).split())

_CYRILLIC = dict(
    zip(
        "shch sch zh kh ts ch sh yu ju ya ja yo jo ye ' a b c d e f g h i j k l m n o p q r s t u "  # noqa: SIM905
        "v w x y z".split(),
        "щ щ ж х ц ч ш ю ю я я е е е ь а б ц д е ф г х и й к л м н о п к р с т у в ш х ы з".split(),  # noqa: SIM905
        strict=True,
    )
)
_LATIN_RUSSIAN = re.compile("|".join(_CYRILLIC))
_SHORT_I = re.compile("(?<=[аеиоуыюя])ы")
# What Latin letters cannot tell apart.
_RUSSIAN_ALIKE = str.maketrans("йыэщ", "ииеш", "ьъ")


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english")
        self.russian = Stemmer.Stemmer("russian")


_stemmers = _Stemmers()


def tokens(text: str) -> list[str]:
    """The words and numbers of a text with their capitals, which Latin-typed Georgian needs."""
    plain = unicodedata.normalize("NFC", text).translate(_PLAIN)
    return [token[:MAX_WORD].rstrip("'") for token in _WORD.findall(plain)]


def parts(token: str) -> list[str]:
    """The lower-case words of a token: one, or several if it is in camelCase."""
    return [part.lower() for part in _HUMP.split(token)]


def words(text: str) -> list[str]:
    """The lower-case words and numbers of a text, with camelCase and snake_case taken apart."""
    return [part for token in tokens(text) for part in parts(token)]


def is_russian(word: str) -> bool:
    """Whether a lower-case word begins in Cyrillic."""
    return "а" <= word[:1] <= "я"


def to_cyrillic(word: str) -> str:
    """A lower-case word of Latin-typed Russian, as near to its own spelling as a table gets."""
    return _SHORT_I.sub("й", _LATIN_RUSSIAN.sub(lambda match: _CYRILLIC[match[0]], word))


def fold_russian(word: str) -> str:
    """A Cyrillic word without the differences that typing it in Latin letters loses."""
    return word.translate(_RUSSIAN_ALIKE).replace("тс", "ц").replace("сч", "ш")


_LATIN_STOP_WORDS = {
    "ka-Latn": frozenset(map(georgian.fold, _GEORGIAN_STOP_WORDS.split())),
    "ru-Latn": frozenset(map(fold_russian, _RUSSIAN_STOP_WORDS.split())),
}


def is_stop_word(token: str, language: str | None = None) -> bool:
    """Whether a token says nothing of the subject. `language` is that of its message."""
    word = token.lower()
    if language == "ka-Latn" and word.isascii():
        return georgian.fold(token) in _LATIN_STOP_WORDS[language] or word in STOP_WORDS
    if language == "ru-Latn" and word.isascii():
        return fold_russian(to_cyrillic(word)) in _LATIN_STOP_WORDS[language] or word in STOP_WORDS
    return word in STOP_WORDS


def stem(word: str) -> str:
    """The one stem of a lower-case word, by its script. A Georgian stem comes folded."""
    if georgian.is_georgian(word):
        return georgian.stem(georgian.fold(word))
    if is_russian(word):
        return fold_russian(_stemmers.russian.stemWord(word))
    return str(_stemmers.english.stemWord(word))


def terms(text: str, language: str | None = None) -> list[str]:
    """The stems of a text in order, without its stop words.

    Where `language` says that it is Georgian or Russian in Latin letters, a word also gives the
    stem that it would have in its own script.
    """
    found = []
    for token in tokens(text):
        if is_stop_word(token, language):
            continue
        if language == "ka-Latn" and token.isascii():
            found += sorted({stem(token.lower()), georgian.stem(georgian.fold(token))})
        elif language == "ru-Latn" and token.isascii():
            found += sorted({stem(token.lower()), stem(to_cyrillic(token.lower()))})
        else:
            found += [stem(part) for part in parts(token) if part not in STOP_WORDS]
    return found
