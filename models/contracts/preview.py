from uuid import UUID

from pydantic import BaseModel


class CrawlInput(BaseModel, frozen=True):
    tenant_id: UUID
    crawl_id: UUID
