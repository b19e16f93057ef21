"""Shows the named fields of a tool's result, and no others."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from tether.blocks import Block, ListBlock, TableBlock
from tether.tools.labels import Labels

MOST_ROWS = 20
MOST_COLUMNS = 8
LONGEST_VALUE = 500


def show(result: str, names: Sequence[str], labels: Labels) -> list[Block]:
    """A name may be a path, such as `delivery.eta`. A list of records becomes a table."""
    try:
        data = from_json(result)
    except ValueError:
        return []
    if isinstance(data, list):
        return _table(data, names, labels)
    values = {name: value for name in names if (value := _at(data, name)) not in (None, "", [])}
    tables = [value for value in values.values() if _is_records(value)]
    lines = [
        f"{labels.field(n)}: {_text(v, labels)}" for n, v in values.items() if not _is_records(v)
    ]
    return [
        *([ListBlock(items=lines)] if lines else []),
        *(block for rows in tables for block in _table(rows, list(rows[0])[:MOST_COLUMNS], labels)),
    ]


def lacks(result: str, names: Sequence[str]) -> bool:
    """Whether it holds something, and yet none of the names: they are misspelled, or it changed."""
    try:
        data = from_json(result)
    except ValueError:
        return bool(result.strip())
    record = data[0] if data and isinstance(data, list) else data
    firsts = {name.partition(".")[0] for name in names} | {*names}
    return bool(record) and not (isinstance(record, dict) and firsts & record.keys())


def _at(data: Any, name: str) -> Any:
    if not isinstance(data, dict):
        return None
    first, _, rest = name.partition(".")
    return data[name] if name in data else _at(data.get(first), rest)


def _is_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _table(records: list[Any], names: Sequence[str], labels: Labels) -> list[Block]:
    rows = [[_text(_at(record, name), labels) for name in names] for record in records[:MOST_ROWS]]
    if not any(map(any, rows)):
        return []
    more = [["…"] * len(names)] if len(records) > MOST_ROWS else []
    return [TableBlock(columns=[labels.field(name) for name in names], rows=rows + more)]


def _text(value: object, labels: Labels) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "✓" if value else "✗"
        case list():
            text = ", ".join(_text(part, labels) for part in value)
        case dict():
            text = ", ".join(
                f"{labels.field(name)}: {_text(part, labels)}" for name, part in value.items()
            )
        case _:
            text = labels.value(str(value).replace("\0", ""))
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
