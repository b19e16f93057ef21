"""The models that may answer a tenant, in the order in which they are tried."""

import logging
from dataclasses import dataclass, replace
from uuid import UUID

from cachetools import LRUCache

from models.tables.tenancy import Tenant
from tether.llm import own
from tether.llm.exchange import Reply, Request
from tether.llm.own import OwnModel
from tether.llm.prices import Prices
from tether.llm.provider import Provider, ProviderError
from tether.plumbing.endpoint import Price
from tether.plumbing.errors import Conflict, Misconfigured
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings

CACHED_OWN_MODELS = 1_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidate:
    """One model of a lineup, ready to be called."""

    name: str
    settings: Settings  # The instance's, as they would be if this were its model.
    provider: Provider
    prices: Prices
    # Tells its replies from the others': empty for the main model, a tenant's own model's version.
    origin: str = ""
    is_own: bool = False

    @property
    def is_fallback(self) -> bool:
        """One of the operator's."""
        return bool(self.origin) and not self.is_own


class Lineups:
    def __init__(self, settings: Settings, prices: Prices, http: Http) -> None:
        self._settings = settings
        self._http = http
        self.main = Candidate(settings.model, settings, Provider(settings), prices)
        self.embedder = embedder(settings)
        self._fallbacks = [
            Candidate(each.model, each, Provider(each, is_main=False), priced, f"fallback {number}")
            for number, (each, priced) in enumerate(
                zip(settings.fallbacks, prices.of_fallbacks, strict=True), 1
            )
        ]
        self._own: LRUCache[tuple[UUID, str], Candidate] = LRUCache(CACHED_OWN_MODELS)

    async def aclose(self) -> None:
        """Tenants' providers hold no connections of their own."""
        await self.embedder.aclose()
        for candidate in (self.main, *self._fallbacks):
            await candidate.provider.aclose()

    def of(self, tenant: Tenant, *, deep: bool = False) -> list[Candidate]:
        """Empty if it has no model."""
        main = replace(self.main, name=self._settings.model_for(deep=deep))
        shared = [main, *self._fallbacks] if self._settings.has_model else []
        if (model := own.of(tenant)) is None:
            return shared
        if (key := (tenant.id, model.version)) not in self._own:
            self._own[key] = self._open_or_refuse(tenant.id, model)
        return [self._own[key], *(shared if model.endpoint.fall_back else [])]

    def open(self, tenant_id: UUID, model: OwnModel) -> Candidate:
        """Raises Conflict if its key cannot be read, and Misconfigured if it has no price."""
        settings = self._settings.with_model(own.with_key(self._settings, tenant_id, model))
        return _own(model, settings, Provider(settings, is_main=False, guard=self._http))

    def _open_or_refuse(self, tenant_id: UUID, model: OwnModel) -> Candidate:
        try:
            return self.open(tenant_id, model)
        except (Conflict, Misconfigured) as error:
            log.error("The model of tenant %s cannot be used. %s", tenant_id, str(error))
        free = model.endpoint.model_copy(update={"prices": Price(input=0)})
        settings = self._settings.with_model(free)
        return _own(model, settings, _Unusable(settings, is_main=False, guard=self._http))


def embedder(settings: Settings) -> Provider:
    if settings.embedding_base_url:
        return Provider(settings.for_embeddings, is_main=False)
    return Provider(settings)


def _own(model: OwnModel, settings: Settings, provider: Provider) -> Candidate:
    return Candidate(settings.model, settings, provider, Prices(settings), model.version, True)


class _Unusable(Provider):
    """Fails as a refused key does, which has the same mend: to save the model again."""

    async def complete(self, request: Request, **_: object) -> Reply:
        raise ProviderError("denied")
