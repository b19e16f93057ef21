from typing import Self
from uuid import UUID

from pydantic import BaseModel

from models.tables.attachments import Attachment
from models.tables.conversations import Message
from tether.attachments.files import Kind


class AttachmentView(BaseModel):
    """As the API shows it. A message keeps these, so that reading one takes no second query."""

    id: UUID
    kind: Kind
    name: str
    media_type: str
    size: int
    width: int | None
    height: int | None
    seconds: float | None
    transcript: str | None = None

    @classmethod
    def of(cls, attachment: Attachment) -> Self:
        return cls.model_validate(attachment, from_attributes=True)


def attached_to(*messages: Message) -> list[AttachmentView]:
    return [AttachmentView(**each) for message in messages for each in message.attachments]
