"""One call of the model, paid for once."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from models.contracts.turn import CALL_ATTEMPTS, ModelCall, Replied
from tether.attachments import store as attachments
from tether.claims.check import Unknown
from tether.llm.exchange import Reply, Request
from tether.llm.lineup import Candidate
from tether.llm.provider import ProviderError
from tether.plumbing import metrics
from tether.plumbing.db import through_outage
from tether.plumbing.errors import TryAgain
from tether.plumbing.tasks import Detached
from tether.spend.health import CAUSES
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, NeverSent, Payer
from tether.turns.drafts import Draft, Drafts
from tether.turns.loop import own_tools, requests, results, tools
from tether.turns.loop.leases import Leases
from tether.turns.scratch import OpenTurn, OpenTurns, reply_key

FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 1
# With a fallback at hand, a failure is retried only if it cost less of the time left than this.
CHEAP_FAILURE_SHARE = 0.05
FAIR_CHANCE_SHARE = 1 / 3  # Of a turn's time. A model that fails in less may only have been rushed.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    turns: OpenTurns
    leases: Leases
    metered: Metered
    drafts: Drafts
    detached: Detached

    async def call(self, step: ModelCall, attempt: int) -> Replied:
        """Finds the round's reply, waits for the attempt that is buying it, or buys it.

        Temporal may give this attempt up at any moment. The provider would bill a call that was
        cut short, so the purchase goes on regardless, and the next attempt finds its reply.
        """
        pause = FIRST_PAUSE_SECONDS
        while True:
            turn = await self.turns.load(step)
            if reply := turn.find(reply_key(step.round), Reply):
                return await self._summary(reply, turn, step)
            if turn.is_handed_off or results.asked_for(turn, own_tools.HAND_OFF):
                return Replied(outcome="handoff")
            if replied := await self.detached.run(self._buy(turn, step, attempt)):
                return replied
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    async def _buy(self, turn: OpenTurn, step: ModelCall, attempt: int) -> Replied | None:
        """None if another attempt holds the lease. Raises TryAgain."""
        # The tenant may have changed its model since the gate, and the latest choice holds.
        if not (lineup := self.metered.lineups.of(turn.tenant, deep=turn.row.deep)):
            return Replied(outcome="busy")
        candidate = lineup[min(step.place, len(lineup) - 1)]
        key = reply_key(step.round)
        async with self.leases.take(turn, str(step.round), "answer", key) as is_mine:
            if not is_mine:
                return None
            draft, seconds_given = self.drafts.open(turn.row), step.seconds_left()
            try:
                reply = await self._complete(turn, step, candidate, draft)
            except OverBudget:
                return Replied(outcome="over_budget")
            except ProviderError as error:
                log.warning("The model did not answer: %s", error)
                will_retry = _is_worth_a_retry(error, step, seconds_given)
                is_last = not will_retry or attempt >= CALL_ATTEMPTS
                if is_last and _shows_it_down(error, candidate, seconds_given):
                    await self.metered.health.given_up(turn.tenant, candidate, error)
                if will_retry:
                    raise TryAgain(error.kind, error.retry_after) from None
                return _ending(error, step)
            winner = await self.turns.keep(turn, key, reply)
        if candidate.is_fallback:
            metrics.fallback_replies.inc()
        if (replied := await self._summary(winner, turn, step)).tools:
            draft.begin("tools", replied.tools)
        return replied

    async def _summary(self, reply: Reply, turn: OpenTurn, step: ModelCall) -> Replied:
        if reply.stop == "exhausted":
            return Replied(ceiling="output_tokens")
        if reply.calls:
            wanted = reply.calls[: tools.MOST_IN_A_ROUND] if step.with_tools else []
            return Replied(tools=[results.name_of(call, turn) for call in wanted])
        unknown = requests.unknown_in(reply.text, turn) if step.may_send_back else Unknown()
        if unknown.links or unknown.ids:
            await self.turns.keep(turn, requests.SENT_BACK, unknown)
            return Replied(is_sent_back=True)
        return Replied()

    async def _complete(
        self, turn: OpenTurn, step: ModelCall, candidate: Candidate, draft: Draft
    ) -> Reply:
        shown = requests.understood_by(candidate, turn).shown_files.photos
        photos = await through_outage(
            partial(attachments.contents, self.turns.db, turn.tenant.id, shown)
        )
        request = requests.whole(turn, step, photos, candidate)
        send = partial(self._send, turn, step, candidate, draft)
        try:
            return await send(request)
        except ProviderError as error:
            if error.kind != "late_system":
                raise
        return await send(requests.with_one_system_message(request))

    async def _send(
        self, turn: OpenTurn, step: ModelCall, candidate: Candidate, draft: Draft, whole: Request
    ) -> Reply:
        for request, unsent_tokens in requests.to_try(turn, whole, candidate.settings):
            draft.begin("thinking")
            try:
                return await self.metered.complete(
                    Payer(turn.tenant, "answer", turn.row),
                    candidate,
                    request,
                    timeout=step.seconds_left(),
                    has_fallback=step.has_fallback,
                    on_text=draft.write if draft.is_wanted else None,
                    unsent_tokens=unsent_tokens,
                )
            except ProviderError as error:
                # A server that keeps no threads has no standard error for a thread's id.
                is_refused = error.kind in ("thread_lost", "rejected")
                if not (error.kind == "too_long" or (request.previous_response_id and is_refused)):
                    raise
        raise ProviderError("too_long")


def _is_worth_a_retry(error: ProviderError, step: ModelCall, seconds_given: float) -> bool:
    wait, left = error.retry_after or 0, step.seconds_left()
    if step.has_fallback and seconds_given - left + wait > seconds_given * CHEAP_FAILURE_SHARE:
        return False
    return error.kind == "unavailable" and wait < left - tools.RETRY_SECONDS


def _shows_it_down(error: ProviderError, candidate: Candidate, seconds_given: float) -> bool:
    if error.kind != "unavailable":
        return error.kind in CAUSES
    fair = candidate.settings.request_timeout_seconds * FAIR_CHANCE_SHARE
    return seconds_given >= fair and not isinstance(error, NeverSent)


def _ending(error: ProviderError, step: ModelCall) -> Replied:
    """Only `busy` leads on, to the next model or to an answer without one."""
    is_out_of_time = step.seconds_left() <= tools.RETRY_SECONDS and not step.has_fallback
    if error.kind == "unavailable" and error.maybe_billed and is_out_of_time:
        return Replied(outcome="no_answer", ceiling="time")
    is_too_small = error.kind == "too_long" and step.place > 0  # The main model might have done.
    return Replied(outcome="busy" if error.kind in CAUSES or is_too_small else "no_answer")
