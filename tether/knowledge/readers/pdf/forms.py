"""Forms that were printed to PDF, which draws the answers only after all of their labels."""

from itertools import pairwise

from tether.knowledge.readers.pdf.lines import MAX_LEADING, Phrase, phrases
from tether.knowledge.readers.pdf.words import Word

MAX_LABEL_WORDS = 6


def filled_in(words: list[Word]) -> list[Word]:
    """With each answer right after its label."""
    if not any(word.text.endswith(":") for word in words):
        return words
    drawn = phrases(words)
    labels = {
        answer: label
        for at, label in enumerate(drawn)
        if _is_a_label(label) and (answer := _answer(label, drawn[at + 1 :]))
    }
    # A line among others that answer nothing belongs to the next column's prose.
    prose = {
        phrase
        for pair in pairwise(drawn)
        if _is_one_paragraph(*pair) and not labels.keys() >= set(pair)
        for phrase in pair
    }
    answers = {label: answer for answer, label in labels.items() if answer not in prose}
    moved = set(answers.values())
    return [
        word
        for phrase in drawn
        if phrase not in moved
        for part in filter(None, (phrase, answers.get(phrase)))
        for word in part.lines[0]
    ]


def _is_a_label(phrase: Phrase) -> bool:
    return phrase.text.endswith(":") and len(phrase.lines[0]) <= MAX_LABEL_WORDS


def _answer(label: Phrase, later: list[Phrase]) -> Phrase | None:
    beside = [
        phrase
        for phrase in later
        if phrase.left >= label.right and phrase.lines[0][0].is_level_with(label.lines[0][0])
    ]
    nearest = min(beside, key=lambda phrase: phrase.left, default=None)
    return None if not nearest or _is_a_label(nearest) else nearest


def _is_one_paragraph(above: Phrase, below: Phrase) -> bool:
    first, second = above.lines[0][0], below.lines[0][0]
    return 0 < second.baseline - first.baseline < MAX_LEADING * second.size
