"""The sentence that a person approves. It is built from the arguments, all of them, and no more."""

import json
import re
from collections.abc import Mapping

from tether.direct.fields import label

_PLAIN = re.compile(r"[\w.@/+\-]+")


def summarise(tool: str, arguments: Mapping[str, object]) -> str:
    details = ", ".join(f"{_name(name)}: {_value(value)}" for name, value in arguments.items())
    return label(tool).capitalize() + (f" ({details})" if details else "")


def _name(name: str) -> str:
    return label(name) if _PLAIN.fullmatch(name) else _value(name)


def _value(value: object) -> str:
    """Quoted unless plain, so that no value can pose as a second argument, or hide one."""
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    written = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in written)
