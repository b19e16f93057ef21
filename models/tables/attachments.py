from uuid import UUID

from sqlalchemy import Index, text

from models.tables.base import TenantRow, belongs_to


class Attachment(TenantRow, table=True):
    __tablename__ = "attachments"
    __table_args__ = (
        belongs_to("messages", "message_id"),
        Index(None, "message_id"),
        Index(None, "tenant_id", postgresql_include=["size"]),
        Index("attachments_unsent_idx", "created_at", postgresql_where=text("message_id IS NULL")),
    )

    message_id: UUID | None = None  # None until it is sent.
    owner_kind: str | None  # None until a new visitor has sent it.
    owner_id: str | None
    kind: str  # photo, voice or document
    name: str
    media_type: str
    size: int
    width: int | None
    height: int | None
    seconds: float | None
    content: bytes
    words: str | None = None  # What was heard or read in it. Empty if it has none.
