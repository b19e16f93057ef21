"""The only way to the provider: reserve the worst case, call, settle."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import Literal

from asyncpg import UniqueViolationError

from models.tables.base import now
from models.tables.spend import Reservation
from models.tables.tenancy import Tenant
from models.tables.turns import Turn
from tether.llm import sizes, spans
from tether.llm.exchange import Reply, Request, Said, Usage
from tether.llm.lineup import Candidate, Lineups
from tether.llm.prices import Prices
from tether.llm.provider import OnText, ProviderError
from tether.llm.transcriber import Transcriber
from tether.plumbing import metrics
from tether.plumbing.db import Database, through_outage
from tether.spend import ledger
from tether.spend.health import CAUSES, Health
from tether.tenancy import share
from tether.tenancy.plans import Limits

LONGEST_PAUSE_SECONDS = 0.5
LEAST_BILLED_SECONDS = 10  # Some servers bill a shorter voice note as this long.
MOST_CREDIBLE_TOKENS = 100_000_000
PATIENCE = 0.5  # The share of the time left that a silent model gets. Its fallback has the rest.


class NeverSent(ProviderError):
    """The time ran out before the budget had room, so this says nothing of the provider."""


Purpose = Literal[
    "answer", "transcription", "embedding", "preferences", "draft_reply", "translation", "trial"
]


@dataclass(frozen=True)
class Payer:
    """Whose budget a call comes out of, and what the ledger says it was for."""

    tenant: Tenant
    purpose: Purpose
    turn: Turn | None = None

    @property
    def limits(self) -> Limits:
        return share.limits_for(self.tenant, in_share=bool(self.turn and self.turn.in_share))


@dataclass(frozen=True)
class Metered:
    """Each call is one attempt at a model, and raises OverBudget or ProviderError."""

    db: Database
    lineups: Lineups
    health: Health
    transcriber: Transcriber | None = None

    async def complete(
        self,
        payer: Payer,
        candidate: Candidate,
        request: Request,
        *,
        timeout: float,
        has_fallback: bool = False,
        on_text: OnText | None = None,
        unsent_tokens: int = 0,
    ) -> Reply:
        """`unsent_tokens` are those of a thread that the provider has kept, and bills again."""
        size, patience = sizes.of_request(request), PATIENCE if has_fallback else 1
        worst = candidate.prices.worst_case(
            request.model, size + unsent_tokens, request.max_output_tokens
        )
        async with self._attempt(payer, candidate, request.model, worst, timeout) as (held, left):
            with spans.call("chat", request.model, request.max_output_tokens):
                reply = await candidate.provider.complete(
                    request, timeout=left, on_text=on_text, patience=patience
                )
                spans.replied(reply)
        guess = sizes.likely_usage(size, min(sizes.of_reply(reply), request.max_output_tokens))
        await self._settle(payer, candidate.prices, held, reply.usage, guess)
        await self.health.answered(payer.tenant, candidate)
        return reply.model_copy(update={"model": candidate.name, "origin": candidate.origin})

    async def ask(
        self, payer: Payer, instructions: str, text: str, most_tokens: int, *, timeout: float
    ) -> Reply:
        """For a call outside a turn's loop, which nothing retries: one attempt at each model."""
        lineup, deadline = self.lineups.of(payer.tenant), time.monotonic() + timeout
        candidates = [lineup[place] for place in self.health.worth_trying(lineup)]
        for candidate in candidates:
            ceiling = min(most_tokens, candidate.settings.model_context_tokens // 2)
            request = Request(candidate.name, instructions, [Said("user", text)], ceiling)
            left, has_fallback = deadline - time.monotonic(), candidate is not candidates[-1]
            try:
                return await self.complete(
                    payer, candidate, request, timeout=left, has_fallback=has_fallback
                )
            except ProviderError as error:
                if error.kind in ("billing", "denied"):  # One slip would not prove it down.
                    await self.health.given_up(payer.tenant, candidate, error)
                if not (has_fallback and error.kind in CAUSES):
                    raise
        raise ProviderError("unavailable")  # The tenant's model has just been removed.

    async def embed(
        self, payer: Payer, model: str, texts: Sequence[str], *, timeout: float
    ) -> list[list[float]]:
        main, size = self.lineups.main, sum(map(sizes.of_text, texts))
        worst = main.prices.worst_case(model, size, 0)
        async with self._attempt(payer, main, model, worst, timeout) as (reservation, left):
            with spans.call("embeddings", model):
                vectors, usage = await self.lineups.embedder.embed(model, texts, timeout=left)
                spans.used(usage)
        await self._settle(payer, main.prices, reservation, usage, sizes.likely_usage(size))
        return vectors

    async def transcribe(
        self, payer: Payer, model: str, wav: bytes, seconds: float, *, timeout: float
    ) -> str:
        assert self.transcriber
        main = self.lineups.main
        worst = main.prices.of_speech(max(seconds, LEAST_BILLED_SECONDS))
        async with self._attempt(payer, main, model, worst, timeout) as (reservation, left):
            with spans.call("transcription", model):
                heard = await self.transcriber.transcribe(model, wav, timeout=left)
        billed = heard.billed_seconds
        cost, is_estimate = (
            (worst, True) if billed is None else (main.prices.of_speech(billed), False)
        )
        await through_outage(
            partial(ledger.settle, self.db, payer.tenant, reservation, Usage(), cost, is_estimate)
        )
        return heard.text

    @asynccontextmanager
    async def _attempt(
        self, payer: Payer, candidate: Candidate, model: str, worst: Decimal, timeout: float
    ) -> AsyncIterator[tuple[Reservation, float]]:
        """Reserves, and settles if the call fails. Gives the seconds that are left for the call."""
        # A tenant's key is not the operator's to mend, and must not ring their alerts.
        attempts = metrics.own_model_attempts if candidate.is_own else metrics.model_attempts
        deadline = time.monotonic() + timeout
        reservation = Reservation(
            tenant_id=payer.tenant.id,
            turn_id=payer.turn.id if payer.turn else None,
            purpose=payer.purpose,
            model=model,
            amount=worst,
            expires_at=now() + timedelta(seconds=timeout) + ledger.SETTLING_TIME,
        )
        await through_outage(partial(self._reserve, payer, reservation, deadline))
        try:
            yield reservation, deadline - time.monotonic()
        except ProviderError as error:
            attempts.labels(error.kind).inc()
            usage = error.usage or (None if error.maybe_billed else Usage())
            await self._settle(payer, candidate.prices, reservation, usage)
            raise
        attempts.labels("ok").inc()

    async def _reserve(self, payer: Payer, reservation: Reservation, deadline: float) -> None:
        limits, pause = payer.limits, 0.02
        while time.monotonic() + pause < deadline:
            try:
                async with self.db.statement() as tx:
                    if await ledger.reserve(tx, limits, reservation):
                        return
            except UniqueViolationError:
                return  # It had committed when the connection broke.
            async with self.db.tenant(payer.tenant.id) as tx:
                await ledger.require_room(tx, limits, reservation.amount)
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        raise NeverSent("unavailable")

    async def _settle(
        self,
        payer: Payer,
        prices: Prices,
        reservation: Reservation,
        usage: Usage | None,
        guess: Usage | None = None,
    ) -> None:
        """Books the usage that the provider reported, or else the guess, or else the worst case."""
        if usage and max(usage.input_tokens, usage.output_tokens) > MOST_CREDIBLE_TOKENS:
            usage = None
        if used := usage or guess:
            # A call that used nothing may have been to a model that has no price for tokens.
            cost = Decimal(0) if used == Usage() else prices.cost(reservation.model, used)
            book = partial(ledger.settle, self.db, payer.tenant, reservation, used, cost, not usage)
        else:
            book = partial(ledger.settle_lost, self.db, payer.tenant, reservation)
        await through_outage(book)  # Only this process knows what the call cost.
