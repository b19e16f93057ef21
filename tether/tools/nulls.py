"""Models write `null` for an argument that they mean to leave out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from jsonschema_rs import ValidationError, ValidationErrorKind

from tether.tools.schemas import validator

Path = tuple[str | int, ...]
Nulls = defaultdict[Path, set[Path]]  # By the path that an error would give for them.


def left_out(schema: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments without the null fields, at any depth, that the schema would refuse.

    The validator says which those are, so references and choices mean what they do to it.
    """
    nulls: Nulls = defaultdict(set)
    for path in _null_fields(arguments, ()):
        nulls[_as_reported(path)].add(path)
    if not nulls:
        return arguments
    errors = validator(schema).iter_errors(arguments)
    refused = {path for error in errors for path in _mend(error, nulls)}
    kept: dict[str, Any] = _without(arguments, refused, ())
    return kept


def _mend(error: ValidationError, nulls: Nulls) -> set[Path]:
    """The null fields that the error is about."""
    if error.instance is None:
        return nulls[_as_reported(error.instance_path)]
    match error.kind:
        case (
            ValidationErrorKind.AdditionalProperties(unexpected=names)
            | ValidationErrorKind.UnevaluatedProperties(unexpected=names)
        ):
            paths = (_as_reported([*error.instance_path, name]) for name in names)
            return {null for path in paths for null in nulls[path]}
        case (
            ValidationErrorKind.AnyOf(context=choices)
            | ValidationErrorKind.OneOfNotValid(context=choices)
        ):
            # Of the choices that nothing but nulls keeps from fitting, the one that keeps most.
            mends = ([_mend(each, nulls) for each in errors] for errors in choices)
            whole = ({path for paths in mend for path in paths} for mend in mends if all(mend))
            return min(whole, key=len, default=set())
    return set()


def _as_reported(path: Iterable[str | int]) -> Path:
    """The validator skips an empty name, and reads one such as 007 as a number."""
    steps = (str(step) for step in path if step != "")
    return tuple(int(step) if re.fullmatch(r"\+?[0-9]{1,20}", step) else step for step in steps)


def _null_fields(value: Any, path: Path) -> Iterator[Path]:
    """A null in a list is no field, and leaving it out would move the others."""
    for step, part in _parts(value):
        if part is None and isinstance(value, dict):
            yield (*path, step)
        yield from _null_fields(part, (*path, step))


def _parts(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, list):
        return enumerate(value)
    return value.items() if isinstance(value, dict) else ()


def _without(value: Any, dropped: set[Path], path: Path) -> Any:
    kept = {
        step: _without(part, dropped, (*path, step))
        for step, part in _parts(value)
        if (*path, step) not in dropped
    }
    if isinstance(value, list):
        return [*kept.values()]
    return kept if isinstance(value, dict) else value
