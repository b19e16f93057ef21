"""Reasoning that a server leaves in the answer's text, between tags. Nobody is shown it."""

import re

_NAMES = ("think", "thinking", "thought")
_OPENINGS = [f"<{name}>" for name in _NAMES]
_OPENING = re.compile(f"<({'|'.join(_NAMES)})>")
_CLOSING = "</think>"


class Thoughts:
    """Takes a text in pieces, which may end inside a tag, and passes on what is not thought."""

    def __init__(self) -> None:
        self._held = ""
        self._closing = ""  # The tag that ends the thought in hand.
        self._searched = 0
        self._has_spoken = False

    def drop(self, piece: str) -> str:
        self._held += piece
        spoken = ""
        while not self._closing or self._end_thought():
            opening = _OPENING.search(self._held)
            spoken += self._release(opening.start() if opening else self._before_half_a_tag())
            if not opening:
                break
            self._closing, self._searched = f"</{opening[1]}>", 0
        return spoken

    def rest(self) -> str:
        """A tag that never closes is a thought cut short at the start, and a mere word later."""
        return "" if self._closing and not self._has_spoken else self._held

    def _end_thought(self) -> bool:
        end = self._held.find(self._closing, self._searched)
        if end < 0:
            self._searched = max(len(self._held) - len(self._closing), 0)
            return False
        self._held, self._closing = self._held[end + len(self._closing) :], ""
        return True

    def _before_half_a_tag(self) -> int:
        start = self._held.rfind("<")
        is_half = start >= 0 and any(tag.startswith(self._held[start:]) for tag in _OPENINGS)
        return start if is_half else len(self._held)

    def _release(self, end: int) -> str:
        spoken, self._held = self._held[:end], self._held[end:]
        spoken = spoken if self._has_spoken else spoken.lstrip()
        self._has_spoken |= bool(spoken)
        return spoken


def without_thoughts(text: str) -> str:
    before, closing, after = text.partition(_CLOSING)
    if closing and not _OPENING.search(before):  # The chat template wrote the opening tag.
        text = after
    thoughts = Thoughts()
    return thoughts.drop(text) + thoughts.rest()
