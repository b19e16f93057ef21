"""Georgian words as people type them: one key for either script, and stems under the endings."""

import re
from itertools import product

MIN_STEM = 3

# Letters that some Latin spelling writes alike share one letter of the key.
_LETTERS = str.maketrans(
    "აბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ" + "fqyw",
    "abgdevztiklmnopjrstupkgkscczccxjh" + "pkkc",
    "'’ʼ`",
)
_WITH_H = {"k": "x", "z": "j", "s": "s", "c": "c", "g": "g", "p": "p", "t": "t", "": "x"}
_H = re.compile("([kzscgpt]?)h")
_AFFRICATE = re.compile("(t+)[sc]?|(d+)[zj]?")
_VOWELS = "აეიოუaeiou"
_DROPPED_VOWEL = re.compile(f"(?<=[^{_VOWELS}])[აეოaeo](?=[ლრნმlrnm]$)")


def is_georgian(word: str) -> bool:
    """Whether a lower-case word begins in Georgian script."""
    return "ა" <= word[:1] <= "ჰ"


def fold(word: str) -> str:
    """One Latin key for every spelling of a word: შეკვეთა, shekveta, sheqveta and Sekveta.

    Of the keyboard layout's capitals only R (ღ) changes the key. It is read so inside a word;
    at the start, or among capitals, it is taken for a plain r.
    """
    if not word.isupper():
        word = word[:1] + word[1:].replace("R", "g")
    key = _H.sub(lambda match: _WITH_H[match[1]], word.lower().translate(_LETTERS))
    return _AFFRICATE.sub(_one_letter, key)


def _one_letter(match: re.Match[str]) -> str:
    run = match[0]
    return run if run[-1] in "td" else run[-1].replace("s", "c")


def readings(word: str) -> set[str]:
    """Every key a typed word may stand for: "Rame" is რამე, or ღამე on the keyboard layout."""
    return {fold(word), fold("g" + word[1:])} if word[:1] == "R" else {fold(word)}


def _with_particles(endings: str) -> set[str]:
    """Each ending, alone and before "too", "is" and "right at"."""
    bare = ["", *endings.split()]
    return {
        ending + particle
        for ending in bare
        for particle in (
            ("", "ც", "ა", "ცაა", "ვე")
            if ending.endswith(tuple(_VOWELS))
            else ("", "აც", "ა", "აა")
        )
    }


_POSTPOSITIONS = "თვის ათვის გან აგან კენ აკენ თან ადმი ას ებრ"
_GENITIVES = " ".join(f"ის{after}" for after in ["", "ა", *_POSTPOSITIONS.split()])
_AFTER_CONSONANT = _with_particles(
    f"ი მა ს სა ით ითა ად ო ში ზე თან იდან ამდე ივით თა თათვის თაგან {_GENITIVES}"
)
_PLURAL = {"ებ" + ending for ending in _AFTER_CONSONANT}
_AFTER_VOWEL = _with_particles(
    "მ ს სა თი დ ში ზე დან მდე სავით თა თათვის თაგან თ ნი ც ვე " + _GENITIVES.replace("ის", "ს", 1)
) | _with_particles(" ".join(f"ს{after}" for after in _POSTPOSITIONS.split()))

# A final ა or ე falls before some endings, so it is counted with the ending and never with the
# stem. A final ო or უ always stays.
_ENDINGS = (
    _AFTER_CONSONANT
    | _PLURAL
    | {vowel + ending for vowel, ending in product("აე", _AFTER_VOWEL)}
    | {"ე" + ending for ending in _PLURAL}
)
_LONGEST_ENDING = max(map(len, _ENDINGS))


def _in_both_scripts(endings: set[str]) -> frozenset[str]:
    return frozenset(endings | {fold(ending) for ending in endings})


_ANYWHERE = _in_both_scripts(_ENDINGS)
_AFTER_O_OR_U = _in_both_scripts(_AFTER_VOWEL)
# In a key, the last letter of a stem can merge with its ending: ბილეთ-ს is "bilec".
_MERGED = {
    fold(last + ending): last
    for last, ending in product("td", _AFTER_CONSONANT)
    if fold(last + ending) != last + fold(ending)
}


def stems(word: str) -> set[str]:
    """Every stem that a word in Georgian script, or a key from `fold`, may have, and itself.

    Two forms of one noun share at least one. Without a dictionary nobody can tell an ending from
    the end of a stem, so all the cuts are kept.
    """
    found = {word}
    # A short noun, such as დღე or გზა, has two letters left when its vowel falls.
    shortest = MIN_STEM - 1 if not set(word[:2]) & set(_VOWELS) else MIN_STEM
    for cut in range(max(shortest, len(word) - _LONGEST_ENDING), len(word)):
        stem, ending = word[:cut], word[cut:]
        if ending in _ANYWHERE or (stem[-1] in "ოუou" and ending in _AFTER_O_OR_U):
            found.add(stem)
    for cut in range(max(MIN_STEM - 1, len(word) - _LONGEST_ENDING), len(word)):
        if last := _MERGED.get(word[cut:]):
            found.add(word[:cut] + last)
    return found | {_DROPPED_VOWEL.sub("", stem) for stem in found if len(stem) > MIN_STEM}


_POSTPOSITION = re.compile(
    "(.{2,}?)(?:ში|ზე|თან|იდან|ამდე|ისთვის|ისკენ|shi|(?-i:Si)|ze|tan|idan|amde|istvis|isken)"
    "(?:ა?ც|ა|a?c|a?ts|a)?",
    re.IGNORECASE,
)


def nominative(word: str) -> str | None:
    """The key of the noun under a postposition, from the word as it was typed.

    `stem` misses it where the noun is too short to be cut, as in ონში, or where its last letter
    merges with the postposition in the key, as in ფოთში.
    """
    if not (found := _POSTPOSITION.fullmatch(word)):
        return None
    key = fold(found[1])
    return key if key.endswith(tuple(_VOWELS)) else f"{key}i"


def stem(word: str) -> str:
    """The one likeliest stem, for an index that holds a single term for each word."""
    return min(stems(word), key=lambda candidate: (len(candidate), candidate))
