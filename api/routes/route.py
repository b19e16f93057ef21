from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import MayManage
from api.context import Shared
from tether.plumbing.shape import Shape
from tether.routing.route import Intent
from tether.turns.intake import check_prompt
from tether.turns.route import understanding
from tether.turns.route.understanding import Languages, Situation

router = APIRouter(prefix="/v1", tags=["chat"])


class Probe(Shape):
    prompt: str


class RouteView(BaseModel):
    intent: Intent
    domains: list[str]
    tools: list[str]
    pick: str | None
    matches: dict[str, list[str]]
    language: Languages


@router.post("/route")
async def route(body: Probe, caller: MayManage, services: Shared) -> RouteView:
    """How a staff member's first message would be routed. It is free and stores nothing."""
    check_prompt(body.prompt, services.settings)
    profile = await services.profiles.current(caller.tenant)
    async with services.db.tenant(caller.tenant.id) as tx:
        read = await understanding.read(
            tx, body.prompt, Situation("staff"), profile, services.settings
        )
    return RouteView(**vars(read.route), language=read.language)
