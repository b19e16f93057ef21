from dataclasses import dataclass, replace
from typing import Self
from uuid import UUID

from models.tables.tenancy import Tenant
from tether.tenancy.keys import KeyKind
from tether.tenancy.owners import Owner


@dataclass(frozen=True)
class Caller:
    """Who sent a request: a key of a tenant and, if it vouches for one, a customer or staff."""

    tenant: Tenant
    key_id: UUID | None  # None for staff who signed in by a mailed link.
    key_kind: KeyKind
    owner: Owner | None
    address: str

    @property
    def is_business(self) -> bool:
        """The tenant's backend or staff, speaking for no customer."""
        return self.key_kind == "secret" and (self.owner is None or self.owner.kind == "staff")

    @property
    def actor(self) -> str:
        if self.owner:
            return self.owner.actor
        return "visitor" if self.key_kind == "publishable" else f"key:{self.key_id}"

    def showing(self, session_id: str | None) -> Self:
        """A backend that shows a session id, and names nobody, speaks for that visitor alone."""
        if self.owner or session_id is None:
            return self
        return replace(self, owner=Owner("visitor", session_id))

    def owns(self, owner: Owner, session_id: str | None) -> bool:
        """A visitor's only proof is the session that Tether issued to them."""
        return owner == (self.owner or Owner("visitor", session_id or ""))

    def may_see(self, owner: Owner, session_id: str | None) -> bool:
        """Its own, and for the business every guest's. Staff do not see each other's."""
        oversees = self.is_business and (self.owner is None or owner.kind != "staff")
        return oversees or self.owns(owner, session_id)
