from datetime import datetime
from uuid import UUID

from sqlalchemy import BigInteger, Index, text
from sqlmodel import Field, SQLModel

from models.tables.base import TenantRow, belongs_to


class Crawl(TenantRow, table=True):
    __tablename__ = "crawls"
    __table_args__ = (
        Index(None, "tenant_id", "created_at"),
        # Two crawls of one site would remove each other's pages.
        Index(None, "site", "tenant_id", unique=True, postgresql_where=text("status = 'crawling'")),
        Index("crawls_open_idx", "tenant_id", postgresql_where=text("finished_at IS NULL")),
        Index(None, "finished_at", postgresql_where=text("repeats")),
    )

    url: str
    site: str
    max_pages: int
    status: str = "crawling"  # then indexing and ready, or failed
    reason: str | None = None
    stopped_by: str | None = None  # The limit that ended it early.
    bytes_read: int = Field(default=0, sa_type=BigInteger)
    removed: int = 0
    finished_at: datetime | None = None
    every_days: float | None = None  # The site's own interval. 0 is never.
    # Set on the newest crawl from a start that has ever given a page.
    repeats: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})


class Visit(SQLModel, table=True):
    """An address that a crawl has found. Those without an outcome are its queue."""

    __tablename__ = "crawl_visits"
    __table_args__ = (belongs_to("crawls", "crawl_id"),)

    crawl_id: UUID = Field(primary_key=True)
    url: str = Field(primary_key=True)
    tenant_id: UUID
    is_sitemap: bool
    depth: int
    position: int
    outcome: str | None = None
    reason: str | None = None
    digest: bytes | None = None  # Of the text, if the page was kept.
