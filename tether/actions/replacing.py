"""Which pending actions a new write takes the place of."""

import re
from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from tether.actions import consent
from tether.actions.views import ActionView
from tether.actions.writes import Write
from tether.tools.labels import label

_NAMES = re.compile(r"\b(ids?|numbers?|no|code|ref|reference|sku)$")


def superseded(
    earlier: Sequence[ActionView], write: Write, shown: Collection[UUID], said: str
) -> list[ActionView]:
    """A correction supersedes what was just shown. Otherwise a write supersedes one by the same
    tool on the same thing; if the owner asked for it as well, only its very double.
    """
    is_addition = consent.adds(said)
    is_correction = consent.corrects(said) and not is_addition
    subject = dict if is_addition else _subject
    return [
        action
        for action in earlier
        if action.status == "pending"
        if (is_correction and action.id in shown)
        or (action.tool, subject(action.arguments)) == (write.tool.name, subject(write.arguments))
    ]


def _subject(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that say which thing a write acts on."""
    named = {name: value for name, value in arguments.items() if _NAMES.search(label(name))}
    return named or arguments
