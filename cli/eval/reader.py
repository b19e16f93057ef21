"""Reads an eval file, and tells each mistake in it by its line."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from cli.client import read_file
from cli.eval.cases import Case, Expectation, Suite
from cli.failure import MISUSED, Failure

MOST_VALUES = 200_000  # With aliases written out.
MOST_MISTAKES_SHOWN = 10
FIELDS = ["as", "cases", *Expectation.model_fields, *Case.model_fields.keys() - {"speaker"}]
WORDINGS = {
    "missing": "it is missing",
    "model_type": "write `key: value` pairs here",
    "list_type": "write a list here, each item after a dash",
    "string_type": "write text here, in quotes if it holds a colon or a bracket",
    "bool_parsing": "write yes or no",
    "bool_type": "write yes or no",
    "string_too_short": "it is empty",
    "too_short": "it is empty",
}

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class EvalFile:
    path: Path
    suite: Suite
    lines: dict[Place, int]


def read(path: Path) -> EvalFile:
    values, content = _Values(), read_file(path)
    try:
        root = yaml.compose(content, yaml.BaseLoader)
        suite = Suite.model_validate(values.of(root, ()) if root else {})
        return EvalFile(path, suite, values.lines)
    except yaml.MarkedYAMLError as error:
        mistakes = [_syntax(content, error)]
    except yaml.reader.ReaderError as error:
        mistakes = [_unreadable(content, error)]
    except RecursionError:
        mistakes = [(1, "it is nested too deeply, or an alias holds itself")]
    except ValidationError as error:
        mistakes = sorted((values.line(each["loc"]), _worded(each)) for each in error.errors())
    shown = (f"{path}:{line}: {mistake}." for line, mistake in mistakes[:MOST_MISTAKES_SHOWN])
    raise Failure("\n".join(shown), MISUSED)


class _Values:
    """Scalars stay text: YAML would read the message `no` as false, and order 0042 as 34."""

    def __init__(self) -> None:
        self.lines: dict[Place, int] = {}
        self._count = 0

    def of(self, node: yaml.Node, place: Place) -> Any:
        self.lines.setdefault(place, node.start_mark.line + 1)
        self._count += 1
        if self._count > MOST_VALUES:
            raise _mistake(f"the file has over {MOST_VALUES:,} values; split it", node)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, (*place, index)) for index, item in enumerate(node.value)]
        return self._mapping(node, place) if isinstance(node, yaml.MappingNode) else node.value

    def line(self, place: Place) -> int:
        while place and place not in self.lines:
            place = place[:-1]
        return self.lines.get(place, 1)

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _mistake("a key must be a word; put text with braces in quotes", key)
            if key.value in own:
                raise _mistake(f"`{key.value}` is given twice; is a dash missing?", key)
            self.lines[*place, key.value] = key.start_mark.line + 1
            own[key.value] = self.of(value, (*place, key.value))
        if not isinstance(merged := own.pop("<<", {}), dict):
            raise _mistake("`<<` takes one mapping", node)
        return merged | own


def _mistake(problem: str, node: yaml.Node) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _unreadable(content: bytes, error: yaml.reader.ReaderError) -> tuple[int, str]:
    if error.encoding == "unicode":  # Then the position counts characters, not bytes.
        line = content.decode(errors="replace").count("\n", 0, error.position) + 1
        return line, "there is a control character here; remove it, and save the file as UTF-8"
    return content.count(b"\n", 0, error.position) + 1, "this is not UTF-8; save the file as UTF-8"


def _syntax(content: bytes, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    problem = str(error.problem)
    # After a colon, such a character joins the line into one word, and YAML blames the next line.
    lines = content.decode(errors="replace").splitlines()
    at = error.problem_mark.line if error.problem_mark else 0
    if "\xa0" in "".join(lines[max(at - 1, 0) : at + 1]):
        problem += "; replace the no-break spaces here or just above with plain ones"
    elif "'`'" in problem:
        problem += "; remove the Markdown fence, or put the text in quotes"
    elif "mapping values are not allowed" in problem:
        problem += "; check the indentation, and put text that holds a colon in quotes"
    elif "'\\t'" in problem:
        problem = "YAML takes no tabs here; use spaces"
    elif error.context_mark:
        problem += f", {error.context} that begins on line {error.context_mark.line + 1}"
    return error.problem_mark.line + 1 if error.problem_mark else 1, problem


def _worded(error: Mapping[str, Any]) -> str:
    field = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "the file")
    if error["type"] == "extra_forbidden":
        close = get_close_matches(field.lower(), FIELDS, n=1)
        if close == [field]:
            return f"`{field}` does not belong here; check its indentation"
        return f"`{field}` is not a known field" + "".join(f"; write `{name}`" for name in close)
    mistake = WORDINGS.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return f"in {f'`{field}`' if error['loc'] else field}, {mistake.replace('Input', 'it', 1)}"
