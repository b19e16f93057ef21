"""An open turn and its scratch: what its steps hand to each other, outside Temporal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel

from models.contracts.turn import Begun, TurnRef
from models.tables.conversations import Conversation
from models.tables.tenancy import Tenant
from models.tables.turns import Turn
from tether.conversations.store import owner_of
from tether.plumbing.db import CONFINED, Database, Tx, through_outage
from tether.profiles import Profile, Profiles
from tether.tenancy.owners import Owner

Entry = TypeVar("Entry", bound=BaseModel)

BEGINNING = "beginning"
UNDERSTANDING = "understanding"
GROUNDING = "grounding"
# For a turn that is looked up by id. Given `finished_at is null`, Postgres would walk the index of
# open turns, which it takes to be tiny, and a crowd would make every look-up slow.
IS_OPEN = "num_nonnulls(finished_at) = 0"

_LOAD = f"""
    select tenants, conversations, turns, array(
        select (key::text, body) from scratch
        where turn_id = $2 and ($3::text[] is null or key = any($3) or key = '{BEGINNING}')
    )
    from turns
    join conversations on conversations.id = conversation_id
    join tenants on tenants.id = turns.tenant_id
    where {CONFINED} and turns.id = $2 and {IS_OPEN}
"""
# The update changes nothing. It makes the statement return the entry that was there first.
_PUT = f"""
    insert into scratch (turn_id, key, tenant_id, body)
    select id, $3, tenant_id, $4 from turns
    where {CONFINED} and id = $2 and {IS_OPEN} and (
        $5::bytea is null
        or $5 = (select body from scratch where turn_id = $2 and key = '{BEGINNING}')
    ) for share
    on conflict (turn_id, key) do update set key = excluded.key returning body
"""


def reply_key(round: int) -> str:
    return f"reply:{round}"


def result_key(round: int, index: int) -> str:
    return f"result:{round}:{index}"


class Closed(Exception):
    """The turn has been answered, merged into a later one, or erased."""


class Lost(Exception):
    """A crash of Postgres has emptied the scratch, so the turn must begin again."""


@dataclass(frozen=True)
class OpenTurn:
    row: Turn
    tenant: Tenant
    conversation: Conversation
    profile: Profile
    scratch: dict[str, bytes]

    @property
    def id(self) -> UUID:
        return self.row.id

    @property
    def beginning(self) -> UUID | None:
        return (self.find(BEGINNING, Begun) or Begun()).beginning

    @property
    def owner(self) -> Owner:
        return owner_of(self.conversation)

    @property
    def eligible(self) -> set[str]:
        return self.profile.eligible(self.owner.kind, deep=self.row.deep)

    @property
    def is_handed_off(self) -> bool:
        return self.conversation.handed_off_at is not None

    @property
    def may_learn(self) -> bool:
        """Not from a continuation, which has no message, nor what would outlast an evaluation."""
        return not self.row.step and (not self.row.evaluation or self.owner.kind == "visitor")

    @property
    def rounds(self) -> list[int]:
        """Those in which the model has replied."""
        return list(takewhile(lambda round: reply_key(round) in self.scratch, count(1)))

    def find(self, key: str, kind: type[Entry]) -> Entry | None:
        return kind.model_validate_json(self.scratch[key]) if key in self.scratch else None

    def need(self, key: str, kind: type[Entry]) -> Entry:
        if (entry := self.find(key, kind)) is None:
            raise Lost
        return entry

    async def put(self, tx: Tx, key: str, entry: BaseModel) -> None:
        """The first write wins, and is what `find` then gives.

        Nothing is stored if the turn has closed, or has lost its scratch since it was loaded.
        """
        body, begun = entry.model_dump_json().encode(), self.scratch.get(BEGINNING)
        if winner := await tx.value(_PUT, self.tenant.id, self.id, key, body, begun):
            self.scratch[key] = winner


@dataclass(frozen=True)
class OpenTurns:
    """Both methods outwait an outage of Postgres, which must not use up a call's attempts."""

    db: Database
    profiles: Profiles

    async def load(self, ref: TurnRef, keys: Sequence[str] | None = None) -> OpenTurn:
        """With all of its scratch, or the given keys of it."""

        async def load() -> OpenTurn:
            async with self.db.statement() as tx:
                records = await tx.records(_LOAD, ref.tenant_id, ref.turn_id, keys)
            if not records:
                raise Closed
            [(tenant, conversation, turn, scratch)] = records
            row = Turn.model_construct(**turn)
            return OpenTurn(
                row,
                Tenant.model_construct(**tenant),
                Conversation.model_construct(**conversation),
                await self.profiles.of(row),
                dict(scratch),
            )

        turn = await through_outage(load)
        # A stalled worker can wake with a step of a beginning that others have since given up.
        if isinstance(ref, Begun) and ref.beginning not in (None, turn.beginning):
            raise Lost
        return turn

    async def keep(self, turn: OpenTurn, key: str, entry: Entry) -> Entry:
        """Stores the entry unless another attempt's is there, and returns whichever is stored."""

        async def put() -> None:
            async with self.db.statement() as tx:
                await turn.put(tx, key, entry)

        turn.scratch.pop(key, None)
        await through_outage(put)
        if (winner := turn.find(key, type(entry))) is not None:
            return winner
        await self.load(TurnRef(tenant_id=turn.tenant.id, turn_id=turn.id), [])  # May be Closed.
        raise Lost


async def discard(tx: Tx, turn: OpenTurn, key: str, entry: BaseModel) -> bool:
    """False if the key no longer holds that entry."""
    query = "delete from scratch where turn_id = $1 and key = $2 and body = $3 returning true"
    return bool(await tx.value(query, turn.id, key, entry.model_dump_json().encode()))


async def clear(tx: Tx, turn_id: UUID) -> None:
    await tx.execute(
        "with streamed as (delete from stream_events where turn_id = $1)"
        " delete from scratch where turn_id = $1",
        turn_id,
    )
