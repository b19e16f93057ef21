from uuid import UUID

from pydantic import BaseModel


class ActionRef(BaseModel, frozen=True):
    tenant_id: UUID
    action_id: UUID
