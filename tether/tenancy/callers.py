"""The principal behind a request. `api/auth.py` alone decides who that is."""

from dataclasses import dataclass
from typing import Literal, get_args
from uuid import UUID

from models.tables.tenancy import Tenant
from tether.plumbing.errors import Forbidden
from tether.tenancy.keys import KeyKind
from tether.tenancy.owners import Owner

Permission = Literal[
    "chat",  # And reach the owner's own conversations, actions and preferences.
    "debug",  # See how a turn was routed and which tools it called, and send evaluations.
    "oversee",  # Read every guest's conversations and actions, with costs and hosts' results.
    "reply",  # Write as staff, and take conversations over.
    "decide",  # Approve what needs staff, and resolve what is in doubt.
    "manage",  # Settings, keys, documents, spend and personal data.
    "suggest",  # File vocabulary suggestions.
]
Role = Literal["admin", "approver", "agent"]

OF_ROLE: dict[Role, frozenset[Permission]] = {
    "admin": frozenset(get_args(Permission)),
    "approver": frozenset({"chat", "oversee", "reply", "decide"}),
    "agent": frozenset({"chat", "oversee", "reply"}),
}


@dataclass(frozen=True)
class Caller:
    tenant: Tenant
    key_id: UUID | None  # None for staff who signed in by a mailed link.
    key_kind: KeyKind
    owner: Owner | None  # Whom it speaks for. None is the business itself, or a new visitor.
    address: str  # Its pseudonym. A messenger's sender has none.
    permissions: frozenset[Permission]
    role: Role | None = None  # Of the member who is signed in, or whom the secret key names.
    member_id: UUID | None = None  # Of the member who is signed in.

    @property
    def actor(self) -> str:
        if self.owner:
            return self.owner.actor
        return "visitor" if self.key_kind == "publishable" else f"key:{self.key_id}"

    @property
    def session_id(self) -> str | None:
        """A visitor's one conversation."""
        return self.owner.id if self.owner and self.owner.kind == "visitor" else None

    @property
    def is_a_visitor(self) -> bool:
        """In a chat, where whoever names nobody is one."""
        return self.owner is None or self.owner.kind == "visitor"

    def may(self, permission: Permission) -> bool:
        return permission in self.permissions

    def hold_to_role(self, permission: Permission) -> None:
        """Refuses a member whose role lacks the permission. Other callers have no role."""
        if self.role and permission not in OF_ROLE[self.role]:
            raise Forbidden("forbidden", f"An {self.role} may not do this. Ask an admin.")

    def may_see(self, owner: Owner) -> bool:
        """Its own, and for the business every guest's. Staff do not see each other's."""
        oversees = self.may("oversee") and (self.owner is None or owner.kind != "staff")
        return oversees or owner == self.owner
