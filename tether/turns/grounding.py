"""The third step: the documents and live context that the answer may draw on."""

import asyncio

from pydantic import BaseModel

from models.tables.context import Section
from tether.context import snapshot
from tether.knowledge import retrieval
from tether.knowledge.retrieval import Passage
from tether.services import Services
from tether.turns.understanding import Understanding
from tether.turns.work import Work


class Grounding(BaseModel, frozen=True):
    passages: list[Passage] = []
    context: dict[str, str] = {}


async def ground(
    services: Services, work: Work, understanding: Understanding, sections: list[Section]
) -> Grounding:
    passages, context = await asyncio.gather(
        _passages(services, work, understanding), _context(services, work, understanding, sections)
    )
    return Grounding(passages=passages, context=context)


async def _passages(services: Services, work: Work, understanding: Understanding) -> list[Passage]:
    if not understanding.has_documents:
        return []
    # "And to Batumi?" finds nothing without the question that it follows. With no model, that
    # would only quote the same passage again.
    question = "\n".join(understanding.asked()[: 2 if services.settings.has_model else 1])
    return await retrieval.retrieve(
        services, work.tenant, question, work.owner.kind, turn_id=work.turn.id
    )


async def _context(
    services: Services, work: Work, understanding: Understanding, sections: list[Section]
) -> dict[str, str]:
    is_wanted = work.turn.include_context and understanding.route.intent != "navigation"
    if not (is_wanted and services.settings.has_model):
        return {}
    return await snapshot.assemble(
        services, work.tenant, sections, work.owner, work.conversation.session_id, work.turn.id
    )
