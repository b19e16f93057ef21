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
from uuid import UUID

from asyncpg import UniqueViolationError

from models.tables.base import now
from models.tables.spend import Reservation
from models.tables.tenancy import Tenant
from tether.llm import sizes, spans
from tether.llm.exchange import Reply, Request, Usage
from tether.llm.prices import Prices
from tether.llm.provider import OnText, Provider, ProviderError
from tether.llm.transcriber import Transcriber
from tether.plumbing import metrics
from tether.plumbing.db import Database, through_outage
from tether.spend import ledger
from tether.tenancy import share

LONGEST_PAUSE_SECONDS = 0.5
LEAST_BILLED_SECONDS = 10  # Some servers bill a shorter voice note as this long.


@dataclass(frozen=True)
class Payer:
    """Whose budget a call comes out of, and what the ledger says it was for."""

    tenant: Tenant
    purpose: Literal[
        "answer", "transcription", "embedding", "preferences", "draft_reply", "translation"
    ]
    turn_id: UUID | None = None


@dataclass(frozen=True)
class Metered:
    """Each call is one attempt, and raises OverBudget or ProviderError."""

    db: Database
    provider: Provider
    prices: Prices
    transcriber: Transcriber | None = None

    async def complete(
        self,
        payer: Payer,
        request: Request,
        *,
        timeout: float,
        on_text: OnText | None = None,
        unsent_tokens: int = 0,
    ) -> Reply:
        """`unsent_tokens` are those of a thread that the provider has kept, and bills again."""
        size = sizes.of_request(request)
        worst = self.prices.worst_case(
            request.model, size + unsent_tokens, request.max_output_tokens
        )
        async with self._attempt(payer, request.model, worst, timeout) as (reservation, left):
            with spans.call("chat", request.model, request.max_output_tokens):
                reply = await self.provider.complete(request, timeout=left, on_text=on_text)
                spans.replied(reply)
        guess = sizes.likely_usage(size, min(sizes.of_reply(reply), request.max_output_tokens))
        await self._settle(payer, reservation, reply.usage, guess)
        return reply

    async def embed(
        self, payer: Payer, model: str, texts: Sequence[str], *, timeout: float
    ) -> list[list[float]]:
        size = sum(map(sizes.of_text, texts))
        worst = self.prices.worst_case(model, size, 0)
        async with self._attempt(payer, model, worst, timeout) as (reservation, left):
            with spans.call("embeddings", model):
                vectors, usage = await self.provider.embed(model, texts, timeout=left)
                spans.used(usage)
        await self._settle(payer, reservation, usage, sizes.likely_usage(size))
        return vectors

    async def transcribe(
        self, payer: Payer, model: str, wav: bytes, seconds: float, *, timeout: float
    ) -> str:
        assert self.transcriber
        worst = self.prices.of_speech(max(seconds, LEAST_BILLED_SECONDS))
        async with self._attempt(payer, model, worst, timeout) as (reservation, left):
            with spans.call("transcription", model):
                heard = await self.transcriber.transcribe(model, wav, timeout=left)
        billed = heard.billed_seconds
        cost, is_estimate = (
            (worst, True) if billed is None else (self.prices.of_speech(billed), False)
        )
        await through_outage(
            partial(ledger.settle, self.db, payer.tenant, reservation, Usage(), cost, is_estimate)
        )
        return heard.text

    @asynccontextmanager
    async def _attempt(
        self, payer: Payer, model: str, worst: Decimal, timeout: float
    ) -> AsyncIterator[tuple[Reservation, float]]:
        """Reserves, and settles if the call fails. Gives the seconds that are left for the call."""
        deadline = time.monotonic() + timeout
        reservation = Reservation(
            tenant_id=payer.tenant.id,
            turn_id=payer.turn_id,
            purpose=payer.purpose,
            model=model,
            amount=worst,
            expires_at=now() + timedelta(seconds=timeout) + ledger.SETTLING_TIME,
        )
        await through_outage(partial(self._reserve, payer, reservation, deadline))
        try:
            yield reservation, deadline - time.monotonic()
        except ProviderError as error:
            metrics.model_attempts.labels(error.kind).inc()
            usage = error.usage or (None if error.maybe_billed else Usage())
            await self._settle(payer, reservation, usage)
            raise
        metrics.model_attempts.labels("ok").inc()

    async def _reserve(self, payer: Payer, reservation: Reservation, deadline: float) -> None:
        limits, pause = await share.limits_of_turn(self.db, payer.tenant, payer.turn_id), 0.02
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
        raise ProviderError("unavailable")

    async def _settle(
        self,
        payer: Payer,
        reservation: Reservation,
        usage: Usage | None,
        guess: Usage | None = None,
    ) -> None:
        """Books the usage that the provider reported, or else the guess, or else the worst case."""
        if used := usage or guess:
            # A call that used nothing may have been to a model that has no price for tokens.
            cost = Decimal(0) if used == Usage() else self.prices.cost(reservation.model, used)
            book = partial(ledger.settle, self.db, payer.tenant, reservation, used, cost, not usage)
        else:
            book = partial(ledger.settle_lost, self.db, payer.tenant, reservation)
        await through_outage(book)  # Only this process knows what the call cost.
