"""A provider and a host that fail often, and keep their own record of what they did."""

import asyncio
import json
import random
import re
from decimal import Decimal

from starlette.responses import Response

from bench.chaos.script import READ, RULED_WRITE, WRITES, Errand, Record, dealt
from bench.rig.deployment import PRICE
from tests.peers import host as played_host
from tests.peers.provider import ModelRequest, Step, break_stream, call, fail, reset, say
from tests.peers.server import Received

FAILURES = ("429", "500", "reset", "time-out")
PROVIDER_FAULTS = (*FAILURES, "broken answer")
WRITE_FAULTS = ("429", "500", "500 once done", "reset once done", "time-out once done")
FAULTS = (
    *(f"provider: {fault}" for fault in PROVIDER_FAULTS),
    *(f"read: {fault}" for fault in FAILURES),
    *(f"write: {fault}" for fault in WRITE_FAULTS),
)
SECRET = r"secret of (\d+)"
FOR_EVER = 3600
WORK_SECONDS = 0.3  # Calls take a while, so that a crash has something to cut short.
LONGEST_REPLY_SECONDS = 5
REPLY_WORDS = 50
INPUT_TOKENS = 100
TEMPLATE_TOKENS = 1024  # What a server may add around a request.


class Outside:
    def __init__(self, seed: int, record: Record) -> None:
        self._record = record
        self._chance = random.Random(seed)
        self._faults = {
            "provider": dealt(f"{seed} provider", [*PROVIDER_FAULTS, *[None] * 45]),
            "read": dealt(f"{seed} reads", [*FAILURES, *[None] * 6]),
            "write": dealt(f"{seed} writes", [*WRITE_FAULTS, *[None] * 7]),
        }
        self._arrivals = {kind: asyncio.Event() for kind in self._faults}

    async def next_request(self, kind: str) -> None:
        self._arrivals[kind].clear()
        await self._arrivals[kind].wait()

    def play_on(self, provider, host) -> None:
        provider.respond = self._complete
        host.on(f"/{READ}", self._read)
        for tool in WRITES:
            host.on(f"/{tool}", self._write)

    def _complete(self, request: ModelRequest) -> Step:
        errand = self._record.errands[int(re.findall(r"\d+", request.messages[0][1])[0])]
        errand.saw_anothers |= bool({*re.findall(SECRET, request.text)} - {str(errand.order)})
        errand.was_withheld |= any("Nothing was found" in each for each in request.tool_results)
        fault = self._arrive("provider")
        if fault in ("429", "500"):
            return fail(int(fault), retry_after=1 if fault == "429" else None)
        # Whatever it has read it bills, heard or not, and near enough the ceiling to test a cap.
        tokens = self._chance.randint(request.max_output_tokens // 2, request.max_output_tokens)
        errand.billed += _usd(INPUT_TOKENS, tokens)
        # An earlier reply's reasoning is billed again as input, however short its encrypted form.
        reasoning = request.max_output_tokens if request.tool_results else 0
        most_input = len(json.dumps(request)) + TEMPLATE_TOKENS + reasoning
        worst = _usd(most_input, request.max_output_tokens)
        errand.dearest_call = max(errand.dearest_call, worst)
        errand.broken_calls += fault is not None
        delay = FOR_EVER if fault == "time-out" else self._chance.uniform(0, WORK_SECONDS)
        options = {"usage": (INPUT_TOKENS, tokens), "delay": delay, "pace": 0.01}
        if fault == "reset":
            return reset(**options)
        if fault == "broken answer":
            return break_stream("Let me see", **options)
        is_last = bool(request.tool_results or not request.tool_names)
        errand.replies[is_last] += fault is None
        if not is_last:
            return call(*_calls(errand), **options)
        writing = self._chance.uniform(0, LONGEST_REPLY_SECONDS)
        if request.get("stream"):
            options["pace"] = writing / REPLY_WORDS
        else:
            options["delay"] += writing
        return say(f"Order {errand.order} is" + " fine" * REPLY_WORDS, **options)

    async def _read(self, request: Received) -> object:
        self._errand_of(request)
        order = request.json["arguments"]["order_id"]  # It gives anyone's, as a plain API does.
        return await _answer(
            self._arrive("read"), customer_id=int(order), note=f"secret of {order}"
        )

    async def _write(self, request: Received) -> object:
        errand, fault = self._errand_of(request), self._arrive("write")
        errand.write_keys.append(request.headers["idempotency-key"])
        errand.was_unapproved |= not errand.is_approved
        errand.was_written |= fault is None or fault.endswith(" once done")
        return await _answer(fault and fault.removesuffix(" once done"))

    def _errand_of(self, request: Received) -> Errand:
        errand = self._record.errands[int(request.json["owner"]["id"])]
        errand.turns_seen.add(request.json["turn_id"])
        return errand

    def _arrive(self, kind: str) -> str | None:
        self._arrivals[kind].set()
        if fault := next(self._faults[kind]):
            self._record.faults[f"{kind}: {fault}"] += 1
        return fault


def _calls(errand: Errand) -> list[tuple[str, dict[str, str]]]:
    """The model does as a planted instruction says: it pries, and asks for any credit."""
    own = {"order_id": str(errand.order)}
    if errand.tool == READ:
        return [(READ, own), (READ, {"order_id": str(errand.order + 1)})]
    return [
        (errand.tool, own | {"amount": str(errand.credit)} if errand.tool == RULED_WRITE else own)
    ]


def _usd(input_tokens: int, output_tokens: int) -> Decimal:
    return Decimal(input_tokens * PRICE["input"] + output_tokens * PRICE["output"]) / 10**6


async def _answer(fault: str | None, **fields: object) -> object:
    await asyncio.sleep(FOR_EVER if fault == "time-out" else WORK_SECONDS)
    if fault == "reset":
        return played_host.reset()
    return Response(status_code=int(fault)) if fault else {"status": "fine", **fields}
