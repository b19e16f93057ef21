"""Georgian and Russian that were typed in Latin letters, put back into their own scripts.

Latin letters do not tell თ from ტ, or ჩ from ჭ. Of the spellings that a word may stand for, the
one is taken whose letters follow each other most often in Georgian. statistics.md has the source.
"""

import math
import re
import zipfile
from collections import Counter
from functools import cache, lru_cache
from heapq import nsmallest
from pathlib import Path

from tether.language import words
from tether.language.detection import FAMILIAR, detect
from tether.language.letters import GRAM, statistics

ARCHIVE, MEMBER = Path(__file__).with_name("georgian_letters.zip"), "counts"
BEAM = 4
RARE_COST = 2.5
SMOOTHING = 5

# What may have been meant. Those after a slash are seldom typed so.
_WAYS = """
a:ა b:ბ c:ც/წჩჭ d:დ e:ე f:ფ g:გ/ღ h:ჰ/ხ i:ი j:ჯ/ჟ k:კქ/ყ l:ლ m:მ n:ნ o:ო p:პფ q:ქყ r:რ s:ს/შ t:თტ
u:უ v:ვ w:წ/ჭ x:ხ y:ყ z:ზ/ძ ch:ჩჭ dz:ძ gh:ღ kh:ხ ph:ფ sh:შ th:/თ ts:ცწ zh:ჟ tch:ჭ
k':კ p':პ q':ყ t':ტ ch':ჭ ts':წ C:ჩ J:ჟ R:ღ S:შ T:თ W:ჭ Z:ძ ':
"""
_MEANT = {
    typed: dict.fromkeys(usual, 0.0) | dict.fromkeys(rare, RARE_COST) or {"": RARE_COST}
    for typed, usual, rare in re.findall(r"(\S+):(\w*)/?(\w*)", _WAYS)
}
_LONGEST = max(map(len, _MEANT))
# Codes and addresses are left alone.
_WORD = re.compile(rf"(?<![\w@/.'’])[A-Za-z][A-Za-z'’]{{0,{words.MAX_WORD}}}(?![\w@/'’]|\.\w)")


def in_own_script(text: str) -> str:
    """Any other text comes back as it is, and so do brands and English terms."""
    language = detect(text)
    if language not in ("ka-Latn", "ru-Latn"):
        return text
    return _WORD.sub(lambda found: _respelled(found[0].replace("’", "'"), language), text)


@lru_cache(maxsize=4_096)
def _respelled(word: str, language: str) -> str:
    if _is_foreign(word, language):
        return word
    return _georgian(word) if language == "ka-Latn" else words.to_cyrillic(word.lower())


def _is_foreign(word: str, language: str) -> bool:
    latin, lower = statistics("latin"), word.lower()
    if len(word) < 3 or (words.is_stop_word(word, language) and lower not in words.STOP_WORDS):
        return False
    if not (costs := latin.costs(lower)):
        return True
    cost = dict(zip(latin.languages, costs.by_language, strict=True))
    return cost["en"] < cost[language] and (cost["en"] <= FAMILIAR or costs.listed)


def _georgian(word: str) -> str:
    word = word.lower() if word.isupper() else word
    # The cheapest spellings of the word's first letters, by how many of those they stand for.
    spellings: list[list[tuple[float, str]]] = [[(0, " ")], *([] for _ in word)]
    for start in range(len(word)):
        for cost, spelled in nsmallest(BEAM, spellings[start]):
            for end in range(start + 1, min(start + _LONGEST, len(word)) + 1):
                for letter, rarity in _meant(word[start:end], is_first=not start).items():
                    longer = spelled + letter
                    spellings[end].append((cost + rarity + _cost(longer[-GRAM:]), longer))
    _, best = min((cost + _cost(f"{each} "[-GRAM:]), each) for cost, each in spellings[-1])
    return best.strip()


def _meant(typed: str, *, is_first: bool) -> dict[str, float]:
    """A capital is a letter of the keyboard layout, unless it only opens a name or a sentence."""
    plain = _MEANT.get(typed.lower(), {})
    return plain | _MEANT.get(typed, {}) if is_first else _MEANT.get(typed, plain)


def _cost(gram: str) -> float:
    """Of its last letter, given those before it."""
    counts, followed = _counts()
    chance = 1 / len(_MEANT)
    for start in reversed(range(len(gram))):
        seen, among = counts[gram[start:]], followed[gram[start:-1]]
        chance = (seen + SMOOTHING * chance) / (among + SMOOTHING)
    return -math.log(chance)


@cache
def _counts() -> tuple[Counter[str], Counter[str]]:
    """How often each run of letters occurs, and how often it has a letter after it."""
    counts: Counter[str] = Counter()
    followed: Counter[str] = Counter()
    with zipfile.ZipFile(ARCHIVE) as archive:
        for line in archive.read(MEMBER).decode().split("\n"):
            gram, count = line.split("\t")
            counts[gram] = int(count)
            followed[gram[:-1]] += int(count)
    return counts, followed
