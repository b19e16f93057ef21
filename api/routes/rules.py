import asyncio

from fastapi import APIRouter

from api.auth import MayManage
from tether.actions import trial

router = APIRouter(prefix="/v1/tools", tags=["tools"])


@router.post("/try")
async def try_rules(body: trial.Trial, caller: MayManage) -> trial.Outcome:
    """A tool's guard or rules on samples. Nothing is saved, and the host is not called."""
    return await asyncio.to_thread(trial.run, body)
