from datetime import datetime
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to


class Grant(TenantRow):
    """A hashed token that ends with its member, with the key that asked for it, or in time."""

    digest: bytes = Field(unique=True)
    member_id: UUID | None = None
    key_id: UUID | None = None
    expires_at: datetime


class SignInLink(Grant, table=True):
    __tablename__ = "sign_in_links"
    __table_args__ = (belongs_to("staff", "member_id"), belongs_to("keys", "key_id"))


class SignIn(Grant, table=True):
    __tablename__ = "sign_ins"
    __table_args__ = (belongs_to("staff", "member_id"), belongs_to("keys", "key_id"))


class LinkRequest(SQLModel, table=True):
    """Counted for the rate limit, which must not depend on whether any tenant knows the email."""

    __tablename__ = "link_requests"
    __table_args__ = ({"prefixes": ["UNLOGGED"]},)

    subject: bytes = Field(primary_key=True)  # A digest, so that no address is kept.
    ends_at: datetime
    hits: int
