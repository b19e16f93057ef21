"""Runs a case as an evaluation, in which decisions are played out and no write is run."""

import time
from dataclasses import dataclass, field

from cli.client import Client, Json, Refused
from cli.conversation import Conversation
from cli.eval import checks
from cli.eval.cases import Case, Turn
from cli.eval.reader import EvalFile
from cli.speaker import Speaker

ATTEMPTS = 4
STOP_THE_RUN = ("secret_key_required", "no_draft")  # Every other case would meet these too.


@dataclass(frozen=True)
class Miss:
    line: int
    check: str
    message: str
    said: str
    answer: str | None


@dataclass
class Result:
    name: str
    line: int
    misses: list[Miss] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    seconds: float = 0

    def count(self, meta: Json) -> None:
        self.outcomes.append(meta["outcome"])
        self.input_tokens += meta["usage"]["input_tokens"]
        self.output_tokens += meta["usage"]["output_tokens"]
        self.cost_usd += meta["usage"]["cost_usd"]


def run(client: Client, file: EvalFile, index: int, *, draft_instructions: bool) -> Result:
    case, began = file.suite.cases[index], time.monotonic()
    speaker = case.speaker or file.suite.speaker or Speaker.default(client)
    conversation = Conversation(
        client,
        speaker,
        deep=case.mode == "deep",
        evaluation=True,
        draft_instructions=draft_instructions,
    )
    decided: set[str] = set()
    result = Result(case.title, file.lines["cases", index])
    for number, turn in enumerate(case.steps):
        try:
            got = _send(conversation, case, turn)
        except Refused as refusal:
            if refusal.status == 401 or refusal.body.get("error") in STOP_THE_RUN:
                raise
            result.misses.append(Miss(result.line, "request", str(refusal), turn.say, None))
            break
        if case.route:
            missed = list(checks.of_route(turn.expect, got, got["language"]))
        else:
            result.count(got["meta"])
            missed = list(checks.of_answer(turn.expect, got, decided))
            decided |= {each["id"] for each in got["actions"] if each["status"] != "pending"}
        place = ("cases", index, "turns", number) if case.turns else ("cases", index)
        for check, message in missed:
            line = file.lines.get((*place, "expect", check), result.line)
            result.misses.append(Miss(line, check, message, turn.say, got.get("text")))
    result.seconds = round(time.monotonic() - began, 3)
    return result


def _send(conversation: Conversation, case: Case, turn: Turn, attempt: int = 1) -> Json:
    """A long file outruns the limit on one owner's messages, which is no fault of a case."""
    try:
        if not case.route:
            return conversation.answer(turn.say)
        route: Json = conversation.client.request("POST", "/v1/route", json={"prompt": turn.say})
        return route
    except Refused as refusal:
        if refusal.retry_after is None or attempt == ATTEMPTS:
            raise
        time.sleep(refusal.retry_after)
    return _send(conversation, case, turn, attempt + 1)
