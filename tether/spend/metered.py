"""The only way to the provider: reserve the worst case, call, settle."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from models.tables.base import now
from models.tables.spend import Reservation
from models.tables.tenancy import Tenant
from tether import metrics
from tether.db import Tx
from tether.llm import sizes
from tether.llm.exchange import Reply, Request, Usage
from tether.llm.provider import OnText, ProviderError
from tether.services import Services
from tether.spend import ledger
from tether.tenancy.plans import limits_of

LONGEST_PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class Metered:
    """Calls on a tenant's account. Each raises OverBudget or ProviderError, and is one attempt."""

    services: Services
    tenant: Tenant
    purpose: str  # answer, embedding or preferences
    turn_id: UUID | None = None

    async def complete(
        self,
        request: Request,
        *,
        timeout: float,
        on_text: OnText | None = None,
        keep: Callable[[Tx, Reply], Awaitable[object]] | None = None,
        unsent_tokens: int = 0,
    ) -> Reply:
        """`keep` stores the reply as it is paid for. A thread bills `unsent_tokens` again."""
        size = sizes.of_request(request)
        worst = Usage(input_tokens=size + unsent_tokens, output_tokens=request.max_output_tokens)
        async with self._attempt(request.model, worst, timeout) as (reservation, left):
            reply = await self.services.provider.complete(request, timeout=left, on_text=on_text)
        async with self.services.db.tenant(self.tenant.id) as tx:
            if keep:
                await keep(tx, reply)
            guess = sizes.likely_usage(size, min(sizes.of_reply(reply), request.max_output_tokens))
            await self._settle(tx, reservation, reply.usage or guess, estimated=not reply.usage)
        return reply

    async def embed(self, model: str, texts: Sequence[str], *, timeout: float) -> list[list[float]]:
        size = sum(map(sizes.of_text, texts))
        async with self._attempt(model, Usage(input_tokens=size), timeout) as (reservation, left):
            vectors, usage = await self.services.provider.embed(model, texts, timeout=left)
        async with self.services.db.tenant(self.tenant.id) as tx:
            await self._settle(tx, reservation, usage or sizes.likely_usage(size), not usage)
        return vectors

    @asynccontextmanager
    async def _attempt(
        self, model: str, worst: Usage, timeout: float
    ) -> AsyncIterator[tuple[Reservation, float]]:
        """Reserves, and settles if the call fails. A crash leaves that to whoever comes next."""
        deadline = time.monotonic() + timeout
        reservation = Reservation(
            tenant_id=self.tenant.id,
            turn_id=self.turn_id,
            purpose=self.purpose,
            model=model,
            amount=self.services.prices.worst_case(model, worst.input_tokens, worst.output_tokens),
            expires_at=now() + timedelta(seconds=timeout) + ledger.SETTLING_TIME,
        )
        await self._reserve(reservation, deadline)
        try:
            yield reservation, deadline - time.monotonic()
        except ProviderError as error:
            metrics.model_attempts.labels(error.kind).inc()
            async with self.services.db.tenant(self.tenant.id) as tx:
                if error.maybe_billed and not error.usage:
                    await ledger.settle_lost(tx, self.tenant, reservation)
                else:
                    await self._settle(tx, reservation, error.usage or Usage(), estimated=False)
            raise
        metrics.model_attempts.labels("ok").inc()

    async def _reserve(self, reservation: Reservation, deadline: float) -> None:
        db, limits, pause = self.services.db, limits_of(self.tenant), 0.02
        while time.monotonic() + pause < deadline:
            async with db.statement() as tx:
                if await ledger.reserve(tx, limits, reservation):
                    return
            async with db.tenant(self.tenant.id) as tx:
                if self.turn_id and self.purpose == "answer":
                    # What stands in the way may be this turn's own, held by a worker that died.
                    await ledger.settle_abandoned(tx, self.tenant, self.turn_id)
                await ledger.require_room(tx, limits, reservation.amount)
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        raise ProviderError("unavailable")

    async def _settle(
        self, tx: Tx, reservation: Reservation, usage: Usage, estimated: bool
    ) -> None:
        cost = self.services.prices.cost(reservation.model, usage)
        await ledger.settle(tx, self.tenant, reservation, usage, cost, estimated)
