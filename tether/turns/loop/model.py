"""One call of the model, paid for once."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from models.contracts.turn import ModelCall, Replied
from tether.attachments import store as attachments
from tether.claims.check import Unknown
from tether.llm.exchange import Reply, Request
from tether.llm.provider import ProviderError
from tether.plumbing.db import through_outage
from tether.plumbing.errors import TryAgain
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import Detached
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, Payer
from tether.turns.drafts import Draft, Drafts
from tether.turns.loop import own_tools, requests, results, tools
from tether.turns.loop.leases import Leases
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import UNDERSTANDING, OpenTurn, OpenTurns, reply_key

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
                return await self._summary(reply, turn, step)
            if turn.is_handed_off or results.asked_for(turn, own_tools.HAND_OFF):
                return Replied(outcome="handoff")
            if replied := await self.detached.run(self._buy(turn, step)):
                return replied
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    async def _buy(self, turn: OpenTurn, step: ModelCall) -> Replied | None:
        """None if another attempt holds the lease. Raises TryAgain."""
        key = reply_key(step.round)
        async with self.leases.take(turn, str(step.round), "answer", key) as is_mine:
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
            winner = await self.turns.keep(turn, key, reply)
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

    async def _complete(self, turn: OpenTurn, step: ModelCall, draft: Draft) -> Reply:
        shown = turn.need(UNDERSTANDING, Understanding).shown_files.photos
        photos = await through_outage(
            partial(attachments.contents, self.turns.db, turn.tenant.id, shown)
        )
        request = requests.whole(turn, step, photos, self.settings)
        try:
            return await self._send(turn, step, draft, request)
        except ProviderError as error:
            if error.kind != "late_system":
                raise
        return await self._send(turn, step, draft, requests.with_one_system_message(request))

    async def _send(self, turn: OpenTurn, step: ModelCall, draft: Draft, whole: Request) -> Reply:
        for request, unsent_tokens in requests.to_try(turn, whole, self.settings):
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
    if error.kind in ("too_long", "thread_lost", "late_system", "against_policy", "rejected"):
        return Replied(outcome="no_answer")
    left = step.seconds_left() - tools.RETRY_SECONDS
    if error.kind == "unavailable":
        if left <= 0 and error.maybe_billed:
            return Replied(outcome="no_answer", ceiling="time")
        if (error.retry_after or 0) < left:
            raise TryAgain(error.kind, error.retry_after)
    return Replied(outcome="busy")
