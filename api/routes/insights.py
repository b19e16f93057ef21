"""What a business can learn from its turns."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel

from api.auth import MayManage, MayOversee
from api.context import Paged, Shared
from models.contracts.turn import Outcome
from tether.insights import figures, turns, unanswered, waiting

router = APIRouter(prefix="/v1", tags=["insights"])

Days = Annotated[int, Query(ge=1, le=366, description="UTC days, ending with today.")]


class Questions(BaseModel):
    questions: list[unanswered.Question]


class TurnPage(BaseModel):
    turns: list[turns.TurnView]
    next_cursor: str | None


@router.get("/insights/turns")
async def read_turn_figures(
    caller: MayOversee, services: Shared, days: Days = 30
) -> figures.TurnFigures:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await figures.turns(tx, days)


@router.get("/insights/spend")
async def read_spend_figures(
    caller: MayManage, services: Shared, days: Days = 30
) -> figures.SpendFigures:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await figures.spend(tx, days)


@router.get("/insights/unanswered")
async def list_unanswered_questions(
    caller: MayOversee,
    services: Shared,
    days: Days = 30,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Questions:
    async with services.db.tenant(caller.tenant.id) as tx:
        return Questions(questions=await unanswered.listed(tx, caller, days, limit))


@router.get("/insights/waiting")
async def count_what_waits(caller: MayOversee, services: Shared) -> waiting.Waiting:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await waiting.count(tx, caller)


@router.get("/turns")
async def list_turns(
    caller: MayOversee,
    services: Shared,
    page: Paged,
    outcome: Outcome | None = None,
    flagged: bool | None = None,
) -> TurnPage:
    async with services.db.tenant(caller.tenant.id) as tx:
        listed, cursor = await turns.listed(tx, caller, page, outcome, flagged)
    return TurnPage(turns=listed, next_cursor=cursor)


@router.get("/turns/{turn_id}/inspection")
async def inspect_turn(turn_id: UUID, caller: MayOversee, services: Shared) -> turns.Inspection:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await turns.inspect(tx, caller, turn_id, services.settings)
