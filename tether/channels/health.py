"""What staff are told of a channel's failures."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from models.tables.base import now
from tether.channels.platform import Bounce, Failure
from tether.plumbing.db import Tx

Job = Literal["send", "poll", "check"]


class FailureView(BaseModel):
    code: str
    message: str
    at: datetime


def view(failure: Failure | Bounce) -> FailureView:
    return FailureView(code=failure.code, message=failure.message, at=now())


async def note(tx: Tx, channel_id: UUID, failure: Failure | Bounce) -> None:
    """One that leaves the channel working. It does not hide why a channel has stopped."""
    query = "update channels set failure = $2 where id = $1 and failing is null"
    await tx.execute(query, channel_id, view(failure))


async def stopped(tx: Tx, channel_id: UUID, job: Job, failure: Failure) -> None:
    query = "update channels set failing = $2, failure = $3 where id = $1"
    await tx.execute(query, channel_id, job, view(failure))


async def works(tx: Tx, channel_id: UUID, job: Job) -> None:
    """A mailbox can be read while nothing can be sent, so a job answers only for itself."""
    await tx.execute(
        "update channels set failing = null, failure = null"
        " where id = $1 and (failing = $2 or failing is not null and $2 = 'check')",
        channel_id,
        job,
    )
