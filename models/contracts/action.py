from uuid import UUID

from pydantic import BaseModel


class ActionRef(BaseModel, frozen=True):
    tenant_id: UUID
    action_id: UUID

    @property
    def workflow_id(self) -> str:
        return f"action-{self.action_id}"
