"""One call of the model, paid for once."""

import asyncio
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

from models.contracts.turn import ModelCall, Replied
from tether.llm import sizes
from tether.llm.exchange import Reply, Request, Round, Said
from tether.llm.provider import ProviderError
from tether.plumbing.errors import TryAgain
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import Detached
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, Payer
from tether.turns.drafts import Draft, Drafts
from tether.turns.ground import Grounding
from tether.turns.loop import prompt, tools, window
from tether.turns.loop.leases import Leases
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurn, OpenTurns, reply_key

SHRINKINGS = 3
FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    turns: OpenTurns
    leases: Leases
    metered: Metered
    drafts: Drafts
    detached: Detached
    settings: Settings

    async def call(self, step: ModelCall) -> Replied:
        """Finds the round's reply, waits for the attempt that is buying it, or buys it.

        Temporal may give this attempt up at any moment. The provider would bill a call that was
        cut short, so the purchase goes on regardless, and the next attempt finds its reply.
        """
        pause = FIRST_PAUSE_SECONDS
        while True:
            turn = await self.turns.load(step)
            if reply := turn.find(reply_key(step.round), Reply):
                return _summary(reply, turn, step)
            if turn.is_handed_off:
                return Replied(outcome="handoff")
            if replied := await self.detached.run(self._buy(turn, step)):
                return replied
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    async def _buy(self, turn: OpenTurn, step: ModelCall) -> Replied | None:
        """None if another attempt holds the lease. Raises TryAgain."""
        async with self.leases.take(turn, step.round) as is_mine:
            if not is_mine:
                return None
            draft = self.drafts.open(turn.row)
            try:
                reply = await self._complete(turn, step, draft)
            except OverBudget:
                return Replied(outcome="over_budget")
            except ProviderError as error:
                log.warning("The model did not answer: %s", error)
                return _give_up_or_retry(error, step)
            winner = await self.turns.keep(turn, reply_key(step.round), reply)
        if (replied := _summary(winner, turn, step)).tools:
            draft.begin("tools", replied.tools)
        return replied

    async def _complete(self, turn: OpenTurn, step: ModelCall, draft: Draft) -> Reply:
        for request, unsent_tokens in _requests(turn, step, self.settings):
            draft.begin("thinking")
            try:
                return await self.metered.complete(
                    Payer(turn.tenant, "answer", turn.id),
                    request,
                    timeout=step.seconds_left(),
                    on_text=draft.write if draft.is_wanted else None,
                    unsent_tokens=unsent_tokens,
                )
            except ProviderError as error:
                # A server that keeps no threads has no standard error for a thread's id.
                is_refused = error.kind in ("thread_lost", "rejected")
                if not (error.kind == "too_long" or (request.previous_response_id and is_refused)):
                    raise
        raise ProviderError("too_long")


def _give_up_or_retry(error: ProviderError, step: ModelCall) -> Replied:
    if error.kind in ("too_long", "thread_lost", "rejected"):
        return Replied(outcome="no_answer")
    left = step.seconds_left() - tools.RETRY_SECONDS
    if error.kind == "unavailable":
        if left <= 0 and error.maybe_billed:
            return Replied(outcome="no_answer", ceiling="time")
        if (error.retry_after or 0) < left:
            raise TryAgain(error.kind, error.retry_after)
    return Replied(outcome="busy")


def _requests(turn: OpenTurn, step: ModelCall, settings: Settings) -> Iterator[tuple[Request, int]]:
    """Requests to try in order, each with the tokens of its thread that are billed again."""
    understanding = turn.need(UNDERSTANDING, Understanding)
    offered = understanding.route.tools if step.with_tools else []
    whole = Request(
        model=settings.model_for(deep=turn.row.deep),
        instructions=prompt.instructions(turn, understanding, turn.need(GROUNDING, Grounding)),
        messages=[*map(prompt.said, understanding.history), Said("user", understanding.prompt)],
        max_output_tokens=step.output_tokens,
        rounds=[_round(turn, round) for round in range(1, step.round)],
        functions=[prompt.function(turn.profile.tools[name]) for name in offered],
        store=settings.response_threading,
    )
    limit = window.size(settings.model_context_tokens, step.output_tokens)
    if whole.store and (thread := understanding.thread):
        news = replace(whole, messages=whole.messages[-1:], previous_response_id=thread.response_id)
        if sizes.of_request(news) + thread.tokens * window.BYTES_PER_TOKEN <= limit:
            yield news, thread.tokens
    request = window.fit(whole, limit)
    yield request, 0
    for _ in range(SHRINKINGS):
        smaller = window.fit(whole, sizes.of_request(request) // 2)
        if smaller == request:
            return
        yield (request := smaller), 0


def _round(turn: OpenTurn, round: int) -> Round:
    results = [called.result.text for called in tools.of_round(turn, round)]
    return Round(turn.need(reply_key(round), Reply), results)


def _summary(reply: Reply, turn: OpenTurn, step: ModelCall) -> Replied:
    if reply.stop == "exhausted":
        return Replied(ceiling="output_tokens")
    wanted = reply.calls[: tools.MOST_IN_A_ROUND] if step.with_tools else []
    return Replied(tools=[tools.name_of(call, turn) for call in wanted])
