from dataclasses import dataclass
from typing import Annotated, Literal, Self, cast

from pydantic import Field

MAX_ID_LENGTH = 200

OwnerKind = Literal["customer", "staff", "visitor"]
HostId = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]


@dataclass(frozen=True, eq=False)
class Owner:
    """Whose turn it is. A visitor's id is the session that Tether issued to them."""

    kind: OwnerKind
    id: str

    @classmethod
    def stored(cls, kind: str, owner_id: str) -> Self:
        return cls(cast(OwnerKind, kind), owner_id)

    @property
    def actor(self) -> str:
        """For the audit trail, which outlives erasure and so names no guest."""
        return str(self) if self.kind == "staff" else self.kind

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Owner) and (self.kind, self.id) == (other.kind, other.id)

    def __hash__(self) -> int:
        return hash((self.kind, self.id))


@dataclass(frozen=True, eq=False)
class Named(Owner):
    """A customer whose token gives their name. It is the same owner under any name."""

    name: str
