from dataclasses import dataclass
from typing import Literal

OwnerKind = Literal["customer", "staff", "visitor"]


@dataclass(frozen=True)
class Owner:
    """Whose turn it is. A visitor's id is the session that Tether issued to them."""

    kind: OwnerKind
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"
