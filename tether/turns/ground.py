"""The third step: the documents and live context that the answer may draw on."""

import asyncio
from dataclasses import dataclass

from pydantic import BaseModel

from tether.context import sections, snapshot
from tether.context.snapshot import LeftOut, Snapshot
from tether.knowledge.retrieval import Passage, Retriever
from tether.llm import own
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.tools.dispatch import Dispatcher
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn


class Grounding(BaseModel, frozen=True):
    passages: list[Passage] = []
    context: dict[str, str] = {}
    left_out: list[LeftOut] = []
    document_languages: list[str] = []


@dataclass(frozen=True)
class Grounder:
    db: Database
    retriever: Retriever
    dispatcher: Dispatcher
    settings: Settings

    async def ground(self, turn: OpenTurn, understanding: Understanding) -> Grounding:
        passages, context = await asyncio.gather(
            self._passages(turn, understanding), self._context(turn, understanding)
        )
        may_search = understanding.has_documents and self._has_model(turn)
        languages = (
            await self.retriever.languages(turn.tenant, turn.owner.kind) if may_search else []
        )
        return Grounding(
            passages=passages,
            context=context.contents,
            left_out=context.left_out,
            document_languages=languages,
        )

    def _has_model(self, turn: OpenTurn) -> bool:
        return own.has_model(turn.tenant, self.settings)

    async def _passages(self, turn: OpenTurn, understanding: Understanding) -> list[Passage]:
        if not understanding.has_documents:
            return []
        # "And to Batumi?" finds nothing without the question that it follows. With no model, that
        # would only quote the same passage again.
        question = "\n".join(understanding.asked()[: 2 if self._has_model(turn) else 1])
        if not question.strip():  # A photo alone.
            return []
        return await self.retriever.retrieve(turn.tenant, question, turn.owner.kind, turn=turn.row)

    async def _context(self, turn: OpenTurn, understanding: Understanding) -> Snapshot:
        is_wanted = turn.row.include_context and understanding.route.intent != "navigation"
        if not (is_wanted and self._has_model(turn)):
            return Snapshot({}, [])
        async with self.db.statement() as tx:
            wanted = await sections.load(tx, turn.tenant.id, turn.owner.kind)
        return await snapshot.assemble(
            self.db,
            self.dispatcher,
            self.settings,
            turn.tenant,
            wanted,
            turn.owner,
            turn.conversation.session_id,
            turn.id,
        )
