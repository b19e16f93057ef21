"""Which models are down: skips them for a while, and tells whoever can mend them."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from models.tables.base import now
from models.tables.tenancy import Tenant
from tether.events import log as events
from tether.llm import own
from tether.llm.failures import ProviderError
from tether.llm.lineup import Candidate
from tether.plumbing.db import OUTAGES, Database
from tether.staff import notices

SKIPPED_SECONDS = 30
MOST_REMEMBERED = 10_000
# The failures that are the provider's and not the request's, so that another model may do better.
CAUSES = {
    "unavailable": "is down, or too slow",
    "billing": "is out of credit",
    "denied": "refuses the key, or the model's name",
}

log = logging.getLogger(__name__)


class Health:
    """Each process learns for itself, at the price of one failed call."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._skipped_until: LRUCache[tuple[str, str], float] = LRUCache(MOST_REMEMBERED)

    def worth_trying(self, lineup: Sequence[Candidate]) -> list[int]:
        """Their places. With every one down there is nothing to lose, and none is skipped."""
        places = range(len(lineup))
        return [place for place in places if not self._skips(lineup[place])] or list(places)

    def _skips(self, candidate: Candidate) -> bool:
        if (until := self._skipped_until.get(_key(candidate))) is None:
            return False
        if time.monotonic() < until:
            return True
        self._skip(candidate)  # This caller finds out, and the others need not wait with it.
        return False

    def _skip(self, candidate: Candidate) -> None:
        self._skipped_until[_key(candidate)] = time.monotonic() + SKIPPED_SECONDS

    async def answered(self, tenant: Tenant, candidate: Candidate) -> None:
        if self._skipped_until.pop(_key(candidate), None) and not candidate.is_own:
            log.info("%s answers again", _named(candidate))
        if candidate.is_own and tenant.model_failure:
            with suppress(*OUTAGES):
                async with self._db.tenant(tenant.id) as tx:
                    await own.note_failure(tx, candidate.origin, None)

    async def given_up(self, tenant: Tenant, candidate: Candidate, error: ProviderError) -> None:
        """For one of the CAUSES, once the caller has made its last attempt."""
        self._skip(candidate)
        if not candidate.is_own:
            log.error("%s %s: %s", _named(candidate), CAUSES[error.kind], error)
        elif (tenant.model_failure or {}).get("kind") != error.kind:
            with suppress(*OUTAGES):  # The next failure tells them.
                await self._tell(tenant, candidate, error)

    async def _tell(self, tenant: Tenant, candidate: Candidate, error: ProviderError) -> None:
        failure = own.Failure(kind=error.kind, http_status=error.status, since=now())
        async with self._db.tenant(tenant.id) as tx:
            if not await own.note_failure(tx, candidate.origin, failure):
                return
            once = f"model:{candidate.origin}:{error.kind}:{failure.since:%F %H}"
            data = {"model": candidate.name, **failure.model_dump()}
            await events.record(tx, "model.failing", data, once=once)
            if error.kind != "unavailable" and await own.may_mail(tx):  # That passes by itself.
                await notices.model_refuses(tx)


def _key(candidate: Candidate) -> tuple[str, str]:
    return candidate.origin, candidate.name


def _named(candidate: Candidate) -> str:
    return f"The provider of {candidate.name} ({candidate.origin or 'the main model'})"
