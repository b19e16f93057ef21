"""Preferences stated in common phrasings, found without a model."""

from dataclasses import dataclass

from tether.language.reply import requested_language


@dataclass(frozen=True)
class Found:
    key: str
    value: str
    confidence: float


def extract(text: str) -> list[Found]:
    language = requested_language(text)
    return [Found("reply_language", language, 0.95)] if language else []


def is_bare(text: str) -> bool:
    return bool(extract(text)) and len(text.split()) <= 4
