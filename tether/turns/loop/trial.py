"""Tests a tenant's own model with a request like a turn's. It is paid for from the budget."""

import time
from collections.abc import Awaitable

from pydantic import BaseModel

from models.tables.tenancy import Tenant
from tether.llm.exchange import Reply, Request
from tether.llm.failures import ProviderError
from tether.llm.lineup import Candidate
from tether.plumbing.errors import Conflict
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, Payer
from tether.tenancy.plans import PLANS
from tether.turns.loop.probe import calls_tools


class Trial(BaseModel):
    ok: bool
    ms: int
    called_tool: bool = False  # A model that does not is of little use with a catalog.
    failure: str | None = None
    http_status: int | None = None


async def run(metered: Metered, tenant: Tenant, candidate: Candidate) -> Trial:
    settings, began = candidate.settings, time.monotonic()

    def ms() -> int:
        return round((time.monotonic() - began) * 1000)

    def complete(request: Request) -> Awaitable[Reply]:
        left = settings.request_timeout_seconds - (time.monotonic() - began)
        return metered.complete(
            Payer(tenant, "trial"), candidate, request, timeout=left, on_text=lambda _: None
        )

    try:
        called_tool = await calls_tools(
            complete,
            candidate.name,
            settings.model_context_tokens,
            PLANS[tenant.plan].output_tokens,
        )
    except OverBudget:
        message = "The budget has no room for a turn at this price. GET /v1/usage shows it."
        raise Conflict("over_budget", message) from None
    except ProviderError as error:
        return Trial(ok=False, ms=ms(), failure=error.kind, http_status=error.status)
    return Trial(ok=True, ms=ms(), called_tool=called_tool)
