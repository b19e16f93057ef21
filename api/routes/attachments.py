from typing import Any
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from api.auth import MayChat
from api.context import Shared
from tether.attachments import store
from tether.attachments.views import AttachmentView
from tether.plumbing.errors import Invalid

FILE = {"type": "string", "format": "binary"}
FORM = {"type": "object", "properties": {"file": FILE}, "required": ["file"]}
FORM_BODY = {
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": FORM}}}
}
AS_A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {"schema": FILE}}}}
# A stranger made the file, and this origin holds staff's sign-ins.
NEVER_A_PAGE = {
    "Cache-Control": "private, no-store",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
}

router = APIRouter(prefix="/v1/attachments", tags=["chat"])


@router.post("", status_code=201, openapi_extra=FORM_BODY)
async def upload_attachment(request: Request, caller: MayChat, services: Shared) -> AttachmentView:
    """Name its `id` in a message's `attachments` within a day."""
    await store.admit(services.db, caller)
    async with request.form(max_files=1, max_fields=5) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise Invalid("invalid_request", "Send a form with the file in the field `file`.")
        return await store.receive(
            services.db,
            caller.tenant.id,
            caller.owner,
            await file.read(),
            name=file.filename or "",
            declared_type=file.content_type,
            settings=services.settings,
        )


@router.get("/{attachment_id}", response_class=Response, responses=AS_A_FILE)
async def download_attachment(attachment_id: UUID, caller: MayChat, services: Shared) -> Response:
    """For its owner and for staff."""
    async with services.db.tenant(caller.tenant.id) as tx:
        attachment = await store.find(tx, caller, attachment_id)
    saved_as = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(attachment.name)}"}
    return Response(
        attachment.content, headers=NEVER_A_PAGE | saved_as, media_type=attachment.media_type
    )
