"""An eval's results, for a person, a program and a CI server."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from textwrap import indent
from xml.etree import ElementTree

from cli.client import Json
from cli.eval.run import Result
from cli.failure import Failure
from cli.output import one_line, printable, say


def show(path: Path, result: Result) -> None:
    verdict, colour = ("FAIL", "red") if result.misses else ("pass", "green")
    say(verdict, colour=colour, end="  ")
    say(one_line(result.name))
    if result.misses:
        say(indent(_misses(path, result), " " * 6))


def totals(results: list[Result]) -> Json:
    failed = sum(bool(result.misses) for result in results)
    return {
        "passed": len(results) - failed,
        "failed": failed,
        "input_tokens": sum(result.input_tokens for result in results),
        "output_tokens": sum(result.output_tokens for result in results),
        "cost_usd": round(sum(result.cost_usd for result in results), 8),
    }


def show_totals(results: list[Result]) -> None:
    total = totals(results)
    outcomes = [outcome for result in results for outcome in result.outcomes]
    say(
        f"\n{total['passed']} of {len(results)} passed. "
        f"A model answered {outcomes.count('answered')} of {len(outcomes)} messages: "
        f"{total['input_tokens']:,} tokens in, {total['output_tokens']:,} out, "
        f"${total['cost_usd']:.4f}."
    )


def as_json(results: list[Result]) -> Json:
    cases = [asdict(result) | {"passed": not result.misses} for result in results]
    return totals(results) | {"cases": cases}


def write_junit(target: Path, path: Path, results: list[Result]) -> None:
    total, root = totals(results), ElementTree.Element("testsuites")
    seconds = round(sum(result.seconds for result in results), 3)
    suite = _add(
        root, "testsuite", name=path, tests=len(results), failures=total["failed"], time=seconds
    )
    _add(_add(suite, "properties"), "property", name="cost_usd", value=total["cost_usd"])
    for result in results:
        where = {"classname": path.stem, "file": path, "line": result.line}
        case = _add(suite, "testcase", name=result.name, time=result.seconds, **where)
        if result.misses:
            first = result.misses[0]
            failure = _add(case, "failure", type=first.check, message=first.message)
            failure.text = printable(_misses(path, result))
    ElementTree.indent(root)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        ElementTree.ElementTree(root).write(target, "utf-8", xml_declaration=True)
    except OSError as error:
        raise Failure(f"Cannot write {target}: {error.strerror}. Choose another --junit.") from None


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    """XML cannot hold control characters, even escaped."""
    written = {name: printable(str(value)) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, written)


def _misses(path: Path, result: Result) -> str:
    lines = []
    for (said, answer), misses in groupby(result.misses, lambda miss: (miss.said, miss.answer)):
        lines += [f"{path}:{miss.line}: {miss.check}: {miss.message}" for miss in misses]
        lines.append(f"  said:   {one_line(said)}")
        if answer is not None:
            lines.append(f"  answer: {one_line(answer)}")
    return "\n".join(lines)
