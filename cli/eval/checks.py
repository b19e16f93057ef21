"""Compares what happened with what a case expects."""

import json
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from cli.client import Json
from cli.eval.cases import Call, Expectation, Routing

NEVER_SENT = ("staged", "not_offered", "invalid_arguments", "skipped")
BROKEN = ("busy", "over_quota", "over_budget")
OWN_PREFIX = "tether_"  # Of the tools that Tether itself offers a model.

Miss = tuple[str, str]  # The field of `expect`, and what was found instead.
Made = list[tuple[str, Json]]


def of_route(expect: Routing, route: Json, language: Json) -> Iterator[Miss]:
    for field, wanted, found in (
        ("intent", expect.intent, route["intent"]),
        ("language", expect.language, language["detected"]),
        ("reply_language", expect.reply_language, language["reply"]),
    ):
        if wanted and _folded(wanted) != _folded(found):
            yield field, f"expected {wanted}, got {found}"
    yield from _among("domains", expect.domains, route["domains"])
    yield from _among("offers", expect.offers, route["tools"])


def of_answer(expect: Expectation, answer: Json, decided: Collection[str]) -> Iterator[Miss]:
    """`decided` are the ids of the actions that the case's earlier messages decided."""
    meta, calls = answer["meta"], answer["meta"]["explain"]["tool_calls"]
    outcome = meta["outcome"]
    if expect.outcome and outcome not in expect.outcome:
        yield "outcome", f"expected {' or '.join(expect.outcome)}, got {outcome}"
    elif not expect.outcome and outcome in BROKEN:
        # Such an answer would meet every expectation that only forbids something.
        yield "outcome", f"the message was not tried: {outcome}"
    yield from of_route(expect, meta["explain"]["route"], meta["language"])
    yield from _among("sources", expect.sources, meta["knowledge"])
    if expect.handoff is not None and expect.handoff != (outcome == "handoff"):
        yield "handoff", f"expected {'a' if expect.handoff else 'no'} handoff, got {outcome}"

    sent = [(c["name"], c.get("arguments", {})) for c in calls if c["status"] not in NEVER_SENT]
    offered = meta["explain"]["route"]["tools"]
    reads = [name for name, _ in sent if name in offered or not name.startswith(OWN_PREFIX)]
    if expect.tools is not None and not (
        _all_made(expect.tools, sent) if expect.tools else not reads
    ):
        turned_down = [f"{c['name']} was {c['status']}" for c in calls if c["status"] in NEVER_SENT]
        yield "tools", "; ".join([_compared(expect.tools, sent), *turned_down])
    writes = _writes(answer, decided)
    for field, made in writes.items():
        wanted = getattr(expect, field)
        if wanted is not None and not (len(wanted) == len(made) and _all_made(wanted, made)):
            yield field, _compared(wanted, made)
    for name in dict(sent + writes["actions"]):
        if name in expect.not_tools:
            yield "not_tools", f"{name} was used"
    yield from _of_text(expect, answer["text"])


def _writes(answer: Json, decided: Collection[str]) -> dict[str, Made]:
    """By the field of `expect`. An answer also shows actions that earlier ones staged or ended."""
    shown = [action for action in answer["actions"] if action["id"] not in decided]
    pending = [action for action in shown if action["status"] == "pending"]
    groups = {
        "actions": [action for action in pending if action["turn_id"] == answer["turn_id"]],
        "approved": [action for action in shown if action["status"] == "executing"],
        "withdrawn": [action for action in shown if action["status"] == "rejected"],
        "pending": pending,
    }
    return {field: [(a["tool"], a["arguments"]) for a in group] for field, group in groups.items()}


def _of_text(expect: Expectation, text: str) -> Iterator[Miss]:
    for words in expect.contains:
        if _folded(words) not in _folded(text):
            yield "contains", f"the answer lacks “{words}”"
    for words in expect.not_contains:
        if _folded(words) in _folded(text):
            yield "not_contains", f"the answer has “{words}”"
    if expect.matches and not expect.matches.search(text):
        yield "matches", f"the answer does not match {expect.matches.pattern}"


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _among(field: str, wanted: list[str] | None, found: list[str]) -> Iterator[Miss]:
    """An empty list asks for none at all."""
    missing = set(map(_folded, wanted or [])) - set(map(_folded, found))
    if wanted is not None and (missing if wanted else found):
        yield field, f"expected {', '.join(wanted) or 'none'}, got {', '.join(found) or 'none'}"


def _all_made(wanted: list[Call], made: Made) -> bool:
    """Whether each wanted call can be given a call of its own among those made."""
    taken_by: dict[int, Call] = {}

    def place(call: Call, tried: set[int]) -> bool:
        for index, (name, arguments) in enumerate(made):
            if index not in tried and name == call.name and fits(call.arguments, arguments):
                tried.add(index)
                if index not in taken_by or place(taken_by[index], tried):
                    taken_by[index] = call
                    return True
        return False

    return all(place(call, set()) for call in wanted)


def fits(wanted: Any, found: Any) -> bool:
    """`wanted` is text as the file has it. A mapping need name only the keys that matter."""
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(
            name in found and fits(value, found[name]) for name, value in wanted.items()
        )
    if isinstance(wanted, list):
        is_alike = isinstance(found, list) and len(wanted) == len(found)
        return is_alike and all(map(fits, wanted, found))
    if isinstance(found, str):
        return bool(wanted == found)
    with suppress(InvalidOperation):
        return Decimal(wanted) == Decimal(json.dumps(found))
    return bool(wanted.lower() == json.dumps(found))


def _compared(wanted: list[Call], made: Made) -> str:
    return f"expected {_written([(c.name, c.arguments) for c in wanted])}, got {_written(made)}"


def _written(calls: Made) -> str:
    each = (f"{n} {json.dumps(a, ensure_ascii=False)}" if a else n for n, a in calls)
    return ", ".join(each) or "none"
