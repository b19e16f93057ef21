"""An open turn and its scratch: what its steps hand to each other, outside Temporal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel

from models.contracts.turn import TurnRef
from models.tables.conversations import Conversation
from models.tables.tenancy import Tenant
from models.tables.turns import Turn
from tether.conversations.store import owner_of
from tether.db import CONFINED, Tx
from tether.profiles import Profile
from tether.services import Services
from tether.tenancy.owners import Owner

Entry = TypeVar("Entry", bound=BaseModel)

UNDERSTANDING = "understanding"
GROUNDING = "grounding"
# Changes whenever the tenant's or the conversation's row does.
_STAMP = "tenants.xmin::text || ' ' || conversations.xmin::text"


def reply_key(round: int) -> str:
    return f"reply:{round}"


def result_key(round: int, index: int) -> str:
    return f"result:{round}:{index}"


class Closed(Exception):
    """The turn has been answered, merged into a later one, or erased."""


class Lost(Exception):
    """A crash of Postgres has emptied the scratch, so the turn must begin again."""


@dataclass
class Work:
    tenant: Tenant
    conversation: Conversation
    turn: Turn
    profile: Profile
    scratch: dict[str, bytes]
    stamp: str
    is_stale: bool = False  # A write found Postgres to differ from this copy.

    @property
    def owner(self) -> Owner:
        return owner_of(self.conversation)

    @property
    def eligible(self) -> set[str]:
        return self.profile.eligible(self.owner.kind, deep=self.turn.deep)

    @property
    def is_handed_off(self) -> bool:
        return self.conversation.handed_off_at is not None

    def find(self, key: str, kind: type[Entry]) -> Entry | None:
        return kind.model_validate_json(self.scratch[key]) if key in self.scratch else None

    def need(self, key: str, kind: type[Entry]) -> Entry:
        if (entry := self.find(key, kind)) is None:
            raise Lost
        return entry


async def load(services: Services, ref: TurnRef, keys: Sequence[str] | None = None) -> Work:
    """With all of its scratch, or the given keys of it."""
    async with services.db.statement() as tx:
        records = await tx.records(
            f"""
            select tenants, conversations, turns, {_STAMP}, array(
                select (key::text, body) from scratch
                where turn_id = $2 and ($3::text[] is null or key = any($3))
            )
            from turns
            join conversations on conversations.id = conversation_id
            join tenants on tenants.id = turns.tenant_id
            where {CONFINED} and turns.id = $2 and finished_at is null
            """,
            ref.tenant_id,
            ref.turn_id,
            keys,
        )
    if not records:
        raise Closed
    [(tenant, conversation, turn, stamp, scratch)] = records
    return Work(
        Tenant.model_construct(**tenant),
        Conversation.model_construct(**conversation),
        Turn.model_construct(**turn),
        await services.profiles.get(ref.tenant_id, turn["catalog_version"], turn["pack_version"]),
        dict(scratch),
        stamp,
    )


async def put(tx: Tx, work: Work, entries: Mapping[str, BaseModel]) -> None:
    """An attempt can outlive its successor: the first write wins, and none lands late."""
    bodies = {key: entry.model_dump_json().encode() for key, entry in entries.items()}
    stamp = await tx.value(
        f"""
        insert into scratch (turn_id, key, tenant_id, body)
        select id, key, tenant_id, body from turns, unnest($3::text[], $4::bytea[]) new (key, body)
        where {CONFINED} and id = $2 and finished_at is null for share of turns
        on conflict do nothing returning (
            select {_STAMP} from tenants, conversations
            where tenants.id = $1 and conversations.id = $5
        )
        """,
        work.tenant.id,
        work.turn.id,
        list(bodies),
        list(bodies.values()),
        work.conversation.id,
    )
    work.scratch |= bodies
    work.is_stale |= stamp != work.stamp


async def clear(tx: Tx, turn_id: UUID) -> None:
    await tx.execute(
        "with streamed as (delete from stream_events where turn_id = $1)"
        " delete from scratch where turn_id = $1",
        turn_id,
    )
