from uuid import UUID

from pydantic import BaseModel


class ChatRef(BaseModel, frozen=True):
    tenant_id: UUID
    chat_id: UUID

    @property
    def workflow_id(self) -> str:
        return f"chat-{self.chat_id}"


class Received(BaseModel):
    turns: list[UUID] = []
    confirmed: list[UUID] = []  # Actions.
    wait_seconds: float | None = None  # Set if something is left for later.
