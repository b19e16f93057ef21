"""What a business can learn from its turns."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel, StringConstraints

from api.auth import MayManage, MayOversee
from api.context import Paged, Shared
from models.contracts.turn import Outcome
from tether.insights import figures, turns, unanswered, waiting, worth
from tether.plumbing.shape import Shape

router = APIRouter(prefix="/v1", tags=["insights"])

Days = Annotated[int, Query(ge=1, le=366, description="UTC days, ending with today.")]


class Questions(BaseModel):
    questions: list[unanswered.Question]


class Mend(Shape):
    instruction: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)] = ""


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
    profile = await services.profiles.current(caller.tenant)
    async with services.db.tenant(caller.tenant.id) as tx:
        questions = await unanswered.listed(tx, caller, profile, services.settings, days, limit)
    return Questions(questions=questions)


@router.get("/insights/worth")
async def read_worth(caller: MayOversee, services: Shared, days: Days = 30) -> worth.Worth:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await worth.measure(tx, days, with_cost=caller.may("manage"))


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


@router.post("/turns/{turn_id}/mend", status_code=204)
async def mend_question(turn_id: UUID, mend: Mend, caller: MayManage, services: Shared) -> None:
    """Takes its question off the unanswered. An `instruction` is added to those in force."""
    async with services.db.tenant(caller.tenant.id) as tx:
        await unanswered.mend(tx, caller, turn_id, mend.instruction)
