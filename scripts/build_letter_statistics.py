"""Build tether/language/statistics.zip, by which a message's language is told.

    pip install wordfreq==3.1.1 django==5.2.20
    python scripts/build_letter_statistics.py GEORGIAN_WORDS

GEORGIAN_WORDS is words/bumbeishvili.txt of gamag/ka_GE.spell, a word on each line. The lists in
common_words/ were written by a language model, the most frequent words first.
"""

import gettext
import math
import random
import re
import statistics
import struct
import sys
import unicodedata
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import django
import wordfreq

from tether.language.letters import ARCHIVE, GRAM, NEUTRAL, STEPS_PER_NAT, fingerprint, grams

Weights = dict[str, float]

HERE = Path(__file__).parent
ALPHABETS = {
    "latin": re.compile(r"[a-zß-öø-ɏəḁ-ỿ]+(?:'[a-zß-öø-ɏə]+)*"),
    "cyrillic": re.compile(r"[а-ӿ]+(?:'[а-ӿ]+)*"),
}

# How each letter is typed, the commonest way first. A keyboard layout's capitals are lowered.
SPELLINGS = """
    ა:a ბ:b გ:g დ:d ე:e ვ:v ზ:z თ:t ი:i კ:k,k,k,k,k,k' ლ:l მ:m ნ:n ო:o პ:p,p,p,p,p,p' ჟ:zh,j რ:r
    ს:s ტ:t,t,t,t,t,t' უ:u ფ:p,f ქ:k,q ღ:gh,gh,g,g,r ყ:y,y,y,q,q,k,q' შ:sh,sh,s ჩ:ch,ch,c ც:ts,c
    ძ:dz,dz,z წ:ts,ts,w,w,w,c,c,ts' ჭ:ch,ch,ch,w,w,c,ch' ხ:kh,x ჯ:j ჰ:h
    а:a б:b в:v г:g д:d е:e ё:e,e,yo,jo ж:zh,zh,j з:z и:i й:y,j,i к:k л:l м:m н:n о:o п:p р:r с:s
    т:t у:u ф:f х:kh,h,x ц:ts,c ч:ch ш:sh щ:shch,sch,sh,w ъ:,' ы:y,y,i ь:,,' э:e ю:yu,yu,ju,iu
    я:ya,ya,ja,ia
"""
WAYS = {entry[0]: entry[2:].split(",") for entry in SPELLINGS.split()}


@dataclass
class Language:
    frequencies: Weights  # Of the words that are kept whole.
    sample: Weights  # The words that letter sequences are counted in.
    grams_kept: int

    @property
    def unknown_share(self) -> float:
        return max(1 - sum(self.frequencies.values()), 0.03)


def top(weights: Weights, count: int) -> Weights:
    return dict(islice(sorted(weights.items(), key=lambda item: (-item[1], item[0])), count))


def damped(frequencies: Weights) -> Weights:
    """Letters are asked only about words that are not kept, so common words count for less."""
    rarest = min(frequencies.values())
    return {word: (frequency / rarest) ** 0.4 for word, frequency in frequencies.items()}


def with_bare_letters(frequencies: Weights) -> Weights:
    """Many leave the accents out when they chat."""
    both: Weights = defaultdict(float)
    for word, frequency in frequencies.items():
        plain = unicodedata.normalize("NFD", word.translate(str.maketrans("ıəłđ", "ield")))
        both[word] += 0.8 * frequency
        both[plain.encode("ascii", "ignore").decode()] += 0.2 * frequency
    return both


def in_latin_letters(frequencies: Weights) -> Weights:
    spelled: Weights = defaultdict(float)
    for word, frequency in frequencies.items():
        letters = sorted(set(word))
        choices = [Counter(WAYS.get(letter, [letter])) for letter in letters]
        for ways in product(*choices):
            share = math.prod(c[way] / c.total() for c, way in zip(choices, ways, strict=True))
            table = dict(zip(map(ord, letters), ways, strict=True))
            # One writer keeps to one style, so a rare spelling is not rare in their message.
            spelled[word.translate(table).strip("'")] += frequency * share**0.7
    return spelled


def sample_in_latin_letters(sample: Weights) -> Weights:
    chance = random.Random(0)
    spelled: Weights = defaultdict(float)
    for word, weight in [*sample.items()] * 2:
        spelled["".join(chance.choice(WAYS.get(c, [c])) for c in word).strip("'")] += weight / 2
    return spelled


def counted(code: str, script: str) -> Weights:
    frequencies = wordfreq.get_frequency_dict(code)
    return top({w: f for w, f in frequencies.items() if ALPHABETS[script].fullmatch(w)}, 60_000)


def common(code: str) -> Weights:
    """Our own list, with frequencies by Zipf's law."""
    path = HERE / "common_words" / f"{code}.txt"
    words = path.read_text(encoding="utf-8").split() if path.exists() else []
    return {word: 0.12 / (rank + 6) for rank, word in enumerate(dict.fromkeys(words))}


def translated(code: str, script: str) -> Weights:
    """The words of Django's translations, for a language that wordfreq lacks."""
    counts: Counter[str] = Counter()
    for path in sorted(Path(django.__file__).parent.rglob(f"locale/{code}/LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            catalog = gettext.GNUTranslations(file)._catalog
        for source, text in catalog.items():
            if source:
                plain = re.sub(r"%\(\w+\)\w|%\w|\{\w*\}|<.*?>", " ", text.lower())
                words = ALPHABETS[script].findall(re.sub("[’‘ʻʼ`]", "'", plain))
                counts.update(word for word in words if word not in str(source).lower())
    return {word: 0.2 * count / counts.total() for word, count in counts.items()}


def well_counted(code: str, script: str, words: int, grams_kept: int) -> Language:
    frequencies = counted(code, script)
    if script == "latin":
        frequencies = with_bare_letters(frequencies)
    return Language(top(frequencies, words), damped(top(frequencies, 40_000)), grams_kept)


def thinly_counted(code: str, script: str) -> Language:
    frequencies = translated(code, script) | common(code)
    if script == "latin":
        frequencies = with_bare_letters(frequencies)
    return Language(top(frequencies, 700), damped(frequencies), 1_500)


def latin_languages(georgian_words: list[str]) -> dict[str, Language]:
    russian = counted("ru", "cyrillic")
    georgian = dict.fromkeys(georgian_words, 1.0) | {w: 1e5 * f for w, f in common("ka").items()}
    languages = {
        "en": well_counted("en", "latin", 24_000, 6_000),
        "ka-Latn": Language(
            top(in_latin_letters(common("ka")), 3_000), sample_in_latin_letters(georgian), 14_000
        ),
        "ru-Latn": Language(
            top(in_latin_letters(top(russian, 20_000)), 24_000),
            sample_in_latin_letters(damped(russian)),
            9_000,
        ),
    }
    for code in ["de", "es", "fi", "fr", "id", "it", "pl", "pt", "tr"]:
        languages[code] = well_counted(code, "latin", 4_000, 3_000)
    for code in ["cs", "da", "fil", "hu", "lt", "lv", "nl", "ro", "sh", "sv", "vi"]:
        languages[code] = well_counted(code, "latin", 1_500, 1_500)
    for code in ["az", "et", "eu", "hy-Latn", "sq", "sw", "uz"]:
        languages[code] = thinly_counted(code, "latin")
    return languages


def cyrillic_languages() -> dict[str, Language]:
    return {
        "ru": well_counted("ru", "cyrillic", 24_000, 6_000),
        "uk": well_counted("uk", "cyrillic", 10_000, 5_000),
        "bg": well_counted("bg", "cyrillic", 10_000, 5_000),
        "mk": well_counted("mk", "cyrillic", 1_500, 1_500),
    } | {code: thinly_counted(code, "cyrillic") for code in ["be", "kk", "ky", "mn", "sr", "tg"]}


def neutral_words(languages: dict[str, Language]) -> set[str]:
    """Words about as frequent in one language as in the next: brands, names, "ok", "taxi"."""
    lists = [counted(c, "latin") for c in ["en", "de", "es", "fr", "id", "it", "nl", "pl", "tr"]]
    neutral = set()
    for word in lists[0]:
        frequencies = [words.get(word, 0) for words in lists]
        usual = statistics.median(frequencies)
        ours = max(language.frequencies.get(word, 0) for language in languages.values())
        if len(word) > 1 and max(*frequencies, ours) < 5 * usual:
            neutral.add(word)
    return neutral


class Letters:
    """How likely a letter is after those before it, smoothed by absolute discounting."""

    DISCOUNT = 0.9

    def __init__(self, sample: Weights) -> None:
        self.counts: Weights = defaultdict(float)
        for word, weight in sample.items():
            for gram in grams(word):
                for start in range(len(gram)):
                    self.counts[gram[start:]] += weight
        self.totals: Weights = defaultdict(float)
        self.spared: Weights = defaultdict(float)
        # Of a small sample, more is spared for what it did not happen to hold.
        self.discount = self.DISCOUNT * statistics.mean(sample.values())
        for gram, count in self.counts.items():
            self.totals[gram[:-1]] += count
            self.spared[gram[:-1]] += min(count, self.discount)

    def chance(self, gram: str) -> float:
        shorter = self.chance(gram[1:]) if len(gram) > 1 else 0.005
        if not (total := self.totals.get(gram[:-1])):
            return shorter
        kept = max(self.counts.get(gram, 0) - self.discount, 0)
        return (kept + self.spared[gram[:-1]] * shorter) / total


def cost(chance: float) -> int:
    return min(round(-math.log(chance) * STEPS_PER_NAT), 255)


def members(languages: dict[str, Language], neutral: set[str]) -> dict[str, bytes]:
    models = [(Letters(language.sample), language) for language in languages.values()]
    kept = set()
    for letters, language in models:
        kept |= set(top(letters.counts, language.grams_kept))
        kept |= {gram for gram in letters.counts if len(gram) <= GRAM // 2}
    # Every word ends once, so its end carries the cost of not being a kept word.
    gram_costs = bytes(
        cost(letters.chance(gram) * (language.unknown_share if gram[-1] == " " else 1))
        for gram in sorted(kept)
        for letters, language in models
    )
    words = sorted(
        [(fingerprint(word), NEUTRAL, 0) for word in neutral]
        + [
            (fingerprint(word), index, cost(frequency))
            for index, language in enumerate(languages.values())
            for word, frequency in language.frequencies.items()
            if word and word not in neutral
        ]
    )
    fingerprints, indexes, costs = zip(*words, strict=True)
    return {
        "languages": "\n".join(languages).encode(),
        "grams": "\n".join(sorted(kept)).encode(),
        "gram_costs": gram_costs,
        "words": struct.pack(f"<{len(words)}I", *fingerprints),
        "word_languages": bytes(indexes),
        "word_costs": bytes(costs),
    }


def main(georgian_list: str) -> None:
    latin = latin_languages(Path(georgian_list).read_text(encoding="utf-8-sig").split())
    scripts = {
        "latin": members(latin, neutral_words(latin)),
        "cyrillic": members(cyrillic_languages(), set()),
    }
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for script, files in scripts.items():
            for name, content in files.items():
                # A bare ZipInfo has a fixed date, so the same input gives the same file.
                archive.writestr(zipfile.ZipInfo(f"{script}/{name}"), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main(*sys.argv[1:])
