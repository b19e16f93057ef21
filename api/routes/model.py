"""The tenant's own model."""

from typing import Any, Self

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage
from api.context import Shared
from api.versions import IfVersion
from tether.llm import own
from tether.llm.own import Failure, OwnEndpoint, OwnModel
from tether.plumbing.endpoint import Price
from tether.plumbing.errors import Conflict
from tether.plumbing.versions import ABSENT
from tether.turns.loop import trial

router = APIRouter(prefix="/v1/model", tags=["model"])


class NewModel(OwnEndpoint):
    # Ignored, so that what GET answers can be PUT back.
    has_key: Any = None
    failure: Any = None
    version: Any = None


class ModelView(BaseModel):
    """`model` is null while the tenant uses the instance's."""

    base_url: str | None = None
    api: str | None = None
    model: str | None = None
    prices: Price | None = None
    context_tokens: int | None = None
    temperature: float | None = None
    sees_photos: bool | None = None
    fall_back: bool = False
    has_key: bool = False
    failure: Failure | None = None
    version: str = ABSENT

    @classmethod
    def of(cls, model: OwnModel, failure: Failure | None = None) -> Self:
        has_key = model.sealed_key is not None
        return cls(**vars(model.endpoint), has_key=has_key, failure=failure, version=model.version)


@router.get("")
async def read_model(caller: MayManage) -> ModelView:
    model = own.of(caller.tenant)
    return ModelView.of(model, own.failure_of(caller.tenant)) if model else ModelView()


@router.put("")
async def set_model(
    new: NewModel, caller: MayManage, services: Shared, if_version: IfVersion = None
) -> ModelView:
    """Without `api_key` the stored key stays, unless `base_url` has changed."""
    async with services.db.tenant(caller.tenant.id) as tx:
        model = own.prepare(services.settings, await own.lock(tx, if_version), new)
        await own.store(tx, model, caller.actor)
    return ModelView.of(model)


@router.delete("", status_code=204)
async def remove_model(caller: MayManage, services: Shared, if_version: IfVersion = None) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await own.remove(tx, await own.lock(tx, if_version), caller.actor)


@router.post("/test")
async def try_model(
    caller: MayManage, services: Shared, new: NewModel | None = None
) -> trial.Trial:
    """Sends a request like a turn's to the model in the body, which is not saved, or the stored."""
    tenant, metered = caller.tenant, services.metered
    stored = own.of(tenant)
    if (given := new or (stored.endpoint if stored else None)) is None:
        raise Conflict("no_model", "This tenant has no model of its own. PUT /v1/model sets one.")
    model = own.prepare(services.settings, tenant, given)
    if stored and (model.endpoint, model.sealed_key) == (stored.endpoint, stored.sealed_key):
        model = stored  # So that an answer ends its failure.
    return await trial.run(metered, tenant, metered.lineups.open(tenant.id, model))
