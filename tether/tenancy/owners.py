from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

MAX_ID_LENGTH = 200

OwnerKind = Literal["customer", "staff", "visitor"]
HostId = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]


@dataclass(frozen=True)
class Owner:
    """Whose turn it is. A visitor's id is the session that Tether issued to them."""

    kind: OwnerKind
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"
