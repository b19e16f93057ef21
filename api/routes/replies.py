"""What helps staff to write: saved replies, a draft reply and a translation."""

from collections.abc import AsyncIterator
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, HTTPException
from pydantic import AfterValidator, BaseModel

from api.auth import MayReply
from api.context import Paged, Shared
from tether.conversations import store
from tether.inbox import saved_replies
from tether.inbox.copilot import Copilot, DraftReply
from tether.inbox.saved_replies import SavedReplyView, Wording
from tether.language.names import LANGUAGES
from tether.llm.failures import ProviderError
from tether.plumbing.shape import Shape
from tether.turns.intake import check_prompt

router = APIRouter(prefix="/v1", tags=["inbox"])


def _known_language(code: str) -> str:
    if code not in LANGUAGES and code != "ka-Latn":
        raise ValueError("give a language's code, such as en, ka, ka-Latn or ru")
    return code


class Translating(Shape):
    text: str
    language: Annotated[str, AfterValidator(_known_language)]


class Translation(BaseModel):
    text: str


class SavedReplyPage(BaseModel):
    saved_replies: list[SavedReplyView]
    next_cursor: str | None


async def _copilot(services: Shared) -> AsyncIterator[Copilot]:
    try:
        yield Copilot(services.db, services.metered, services.retriever, services.settings)
    except ProviderError:
        raise HTTPException(503, "The model did not answer. Try again.") from None


WithCopilot = Annotated[Copilot, Depends(_copilot)]


@router.get("/saved-replies")
async def list_saved_replies(caller: MayReply, services: Shared, page: Paged) -> SavedReplyPage:
    async with services.db.tenant(caller.tenant.id) as tx:
        replies, cursor = await saved_replies.listed(tx, page)
    return SavedReplyPage(saved_replies=replies, next_cursor=cursor)


@router.post("/saved-replies", status_code=201)
async def add_saved_reply(wording: Wording, caller: MayReply, services: Shared) -> SavedReplyView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await saved_replies.add(tx, wording)


@router.put("/saved-replies/{reply_id}")
async def replace_saved_reply(
    reply_id: UUID, wording: Wording, caller: MayReply, services: Shared
) -> SavedReplyView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return await saved_replies.replace(tx, reply_id, wording)


@router.delete("/saved-replies/{reply_id}", status_code=204)
async def delete_saved_reply(reply_id: UUID, caller: MayReply, services: Shared) -> None:
    async with services.db.tenant(caller.tenant.id) as tx:
        await saved_replies.remove(tx, reply_id)


@router.post("/conversations/{name:path}/draft-reply")
async def draft_reply(
    name: str, caller: MayReply, services: Shared, copilot: WithCopilot
) -> DraftReply:
    """For staff to check and send. It is paid for from the budget, and counts as no turn."""
    async with services.db.tenant(caller.tenant.id) as tx:
        conversation = await store.find(tx, caller, name)
    profile = await services.profiles.current(caller.tenant)
    return await copilot.draft(caller.tenant, profile, conversation)


@router.post("/translations")
async def translate(
    body: Translating, caller: MayReply, services: Shared, copilot: WithCopilot
) -> Translation:
    """It is paid for from the budget, and counts as no turn."""
    check_prompt(body.text, services.settings, field="text")
    return Translation(text=await copilot.translate(caller.tenant, body.text, body.language))
