"""Build tether/language/georgian_letters.zip, by which Latin-typed Georgian is respelled.

    python scripts/build_georgian_letters.py GEORGIAN_WORDS

GEORGIAN_WORDS is the list that build_letter_statistics.py takes.
"""

import sys
import zipfile
from collections import Counter
from pathlib import Path

from tether.language.letters import grams
from tether.language.respelling import ARCHIVE, MEMBER

COMMON_WORDS = Path(__file__).with_name("common_words") / "ka.txt"
FEWEST = 8


def main(georgian_list: str) -> None:
    words = Counter(Path(georgian_list).read_text(encoding="utf-8-sig").split())
    # The list has no frequencies, so the common words are given some by Zipf's law.
    for rank, word in enumerate(COMMON_WORDS.read_text(encoding="utf-8").split()):
        words[word] += 12_000 // (rank + 6)
    counts: Counter[str] = Counter()
    for word, weight in words.items():
        for gram in grams(word):
            counts.update({gram[start:]: weight for start in range(len(gram))})
    lines = (f"{gram}\t{count}" for gram, count in sorted(counts.items()) if count >= FEWEST)
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same input gives the same file.
        archive.writestr(zipfile.ZipInfo(MEMBER), "\n".join(lines), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main(*sys.argv[1:])
