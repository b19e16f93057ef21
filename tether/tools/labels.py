"""The words in which a person is shown a tool, its fields and their values."""

import re
from typing import Annotated

from pydantic import Field

from tether.plumbing.shape import Shape

Words = Annotated[str, Field(min_length=1, max_length=200)]

_WORD_BREAK = re.compile(r"[_.\-]+|(?<=[a-z0-9])(?=[A-Z])")


def label(name: str) -> str:
    """`orderId` and `order_id` both read as "order id"."""
    return _WORD_BREAK.sub(" ", name.replace("\0", "")).strip().lower()


class Labels(Shape):
    """In one language."""

    title: Words | None = None
    fields: dict[Words, Words] = Field(default={}, max_length=200)
    values: dict[Words, Words] = Field(default={}, max_length=1_000)

    def field(self, name: str) -> str:
        return self.fields.get(name) or label(name)

    def value(self, text: str) -> str:
        return self.values.get(text, text)
