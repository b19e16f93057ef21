"""What a business has written in several languages."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from pydantic import Field

T = TypeVar("T")

Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-Latn)?$")]


def nearest(translations: Mapping[str, T], language: str) -> T | None:
    """In that language, in its own script, or else in English."""
    for code in (language, language.removesuffix("-Latn"), "en"):
        if code in translations:
            return translations[code]
    return None


def said(text: str | Mapping[str, str], language: str) -> str:
    """A text in any language is better than none."""
    if isinstance(text, str):
        return text
    return nearest(text, language) or next(iter(text.values()), "")
