"""One call of the model, paid for once."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from models.contracts.turn import ModelCall, Replied
from models.tables.base import now
from tether.db import Tx
from tether.errors import TryAgain
from tether.llm import sizes
from tether.llm.exchange import Reply, Request, Round, Said
from tether.llm.provider import ProviderError
from tether.services import Services
from tether.settings import Settings
from tether.spend import ledger
from tether.spend.metered import Metered
from tether.turns import calls, fitting, prompt
from tether.turns.grounding import Grounding
from tether.turns.stream import Stream
from tether.turns.understanding import Understanding
from tether.turns.work import GROUNDING, UNDERSTANDING, Work, put, reply_key

ATTEMPTS = 3
SHRINKINGS = 3

log = logging.getLogger(__name__)


async def obtain(services: Services, work: Work, step: ModelCall, attempt: int) -> Replied:
    """Raises TryAgain."""
    if stored := work.find(reply_key(step.round), Reply):
        return _summary(stored, work, step)
    if work.is_handed_off:
        return Replied(outcome="handoff")
    try:
        async with Stream(services.db, work.turn) as stream:
            replied = _summary(await _complete(services, work, step, stream), work, step)
            if replied.tools:
                await stream.begin("tools", replied.tools)
            return replied
    except ledger.OverBudget:
        return Replied(outcome="over_budget")
    except ProviderError as error:
        log.warning("The model did not answer: %s", error)
        return _give_up_or_retry(error, step, attempt)


def _give_up_or_retry(error: ProviderError, step: ModelCall, attempt: int) -> Replied:
    if error.kind in ("too_long", "thread_lost", "rejected"):
        return Replied(outcome="no_answer")
    left = _seconds_left(step) - calls.RETRY_SECONDS
    if error.kind == "unavailable":
        if left <= 0 and error.maybe_billed:
            return Replied(outcome="no_answer", ceiling="time")
        if attempt < ATTEMPTS and (error.retry_after or 0) < left:
            raise TryAgain(error.kind, error.retry_after)
    return Replied(outcome="busy")


async def _complete(services: Services, work: Work, step: ModelCall, stream: Stream) -> Reply:
    async def keep(tx: Tx, reply: Reply) -> None:
        await put(tx, work, {reply_key(step.round): reply})

    metered = Metered(services, work.tenant, "answer", work.turn.id)
    for request, unsent_tokens in _requests(work, step, services.settings):
        await stream.begin("thinking")
        try:
            return await metered.complete(
                request,
                timeout=_seconds_left(step),
                on_text=stream.write if stream.is_wanted else None,
                keep=keep,
                unsent_tokens=unsent_tokens,
            )
        except ProviderError as error:
            # A server that keeps no threads rejects one in words of its own.
            is_thread = request.previous_response_id and error.kind in ("thread_lost", "rejected")
            if not (is_thread or error.kind == "too_long"):
                raise
    raise ProviderError("too_long")


def _requests(work: Work, step: ModelCall, settings: Settings) -> Iterator[tuple[Request, int]]:
    """Each with the tokens that it is billed for unsent. If one is refused, the next may do."""
    understanding = work.need(UNDERSTANDING, Understanding)
    offered = understanding.route.tools if step.with_tools else []
    whole = Request(
        model=settings.model_for(deep=work.turn.deep),
        instructions=prompt.instructions(work, understanding, work.need(GROUNDING, Grounding)),
        messages=[*map(prompt.said, understanding.history), Said("user", understanding.prompt)],
        max_output_tokens=step.output_tokens,
        rounds=[_round(work, round) for round in range(1, step.round)],
        functions=[prompt.function(work.profile.tools[name]) for name in offered],
        store=settings.response_threading,
    )
    limit = fitting.window(settings.model_context_tokens, step.output_tokens)
    if whole.store and (thread := understanding.thread):
        news = replace(whole, messages=whole.messages[-1:], previous_response_id=thread.response_id)
        if sizes.of_request(news) + thread.tokens * fitting.BYTES_PER_TOKEN <= limit:
            yield news, thread.tokens
    request = fitting.fit(whole, limit)
    yield request, 0
    for _ in range(SHRINKINGS):
        smaller = fitting.fit(whole, sizes.of_request(request) // 2)
        if smaller == request:
            return
        yield (request := smaller), 0


def _round(work: Work, round: int) -> Round:
    results = [called.result.text for called in calls.of_round(work, round)]
    return Round(work.need(reply_key(round), Reply), results)


def _summary(reply: Reply, work: Work, step: ModelCall) -> Replied:
    if reply.stop == "exhausted":
        return Replied(ceiling="output_tokens")
    wanted = reply.calls[: calls.MOST_IN_A_ROUND] if step.with_tools else []
    return Replied(tools=[calls.name_of(call, work) for call in wanted])


def _seconds_left(step: ModelCall) -> float:
    return (step.deadline - now()).total_seconds()
