"""Reads a tool's arguments from what the customer wrote, by the tool's JSON schema alone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    arguments: dict[str, Any]
    missing: list[str]


def read_arguments(
    schema: dict[str, Any], texts: Sequence[str], *, known: Callable[[str], bool] | None = None
) -> Reading:
    """`texts` are newest first."""
    required = schema.get("required", [])
    for text in texts:
        numbers = set(re.findall(r"\d{1,18}", text))
        if len(required) == len(numbers) == 1:
            is_text = schema["properties"][required[0]].get("type") == "string"
            return Reading({required[0]: (str if is_text else int)(numbers.pop())}, [])
    return Reading({}, list(required))
