"""Finding the words in a message's voice note or document, before the message is routed."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from models.contracts.turn import ReadCall
from models.tables.attachments import Attachment
from tether.attachments import store, voice, words
from tether.inbox import filing
from tether.llm.provider import ProviderError
from tether.plumbing.db import Database, through_outage
from tether.plumbing.errors import TryAgain
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import Detached
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, Payer
from tether.turns.loop.leases import Leases
from tether.turns.scratch import Closed, OpenTurn, OpenTurns

PAUSE_SECONDS = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    db: Database
    turns: OpenTurns
    leases: Leases
    metered: Metered
    detached: Detached
    settings: Settings

    async def read(self, call: ReadCall) -> str:
        """Like a model's reply, a transcript is bought once, whatever becomes of this attempt."""
        while True:
            turn = await self.turns.load(call, keys=[])
            if status := await self.detached.run(self._read_once(turn, call)):
                return status
            await asyncio.sleep(PAUSE_SECONDS)

    async def _read_once(self, turn: OpenTurn, call: ReadCall) -> str | None:
        """None while another attempt holds the lease. Raises TryAgain."""
        async with self.leases.take(turn, str(call.attachment_id), "transcription") as is_mine:
            if not is_mine:
                return None
            attachment = await through_outage(partial(self._load, call))
            if attachment.words is None:
                try:
                    found = await self._words(turn, attachment, call)
                except OverBudget:
                    return "over_budget"
                except ProviderError as error:
                    log.warning("A voice note was not transcribed: %s", error)
                    is_in_time = (error.retry_after or 0) < call.seconds_left()
                    if error.kind == "unavailable" and is_in_time:
                        raise TryAgain(error.kind, error.retry_after) from None
                    return error.kind
                await through_outage(partial(self._keep, turn, attachment, found))
        return "ok"

    async def _words(self, turn: OpenTurn, attachment: Attachment, call: ReadCall) -> str:
        model, seconds = self.settings.transcription_model, attachment.seconds
        if attachment.kind == "document":
            return await store.in_thread(words.of_document, attachment)
        assert model and seconds
        wav = await store.in_thread(voice.as_wav, attachment.content, seconds)
        payer = Payer(turn.tenant, "transcription", turn.row)
        heard = await self.metered.transcribe(
            payer, model, wav, seconds, timeout=call.seconds_left()
        )
        return heard[: self.settings.max_prompt_characters]

    async def _load(self, call: ReadCall) -> Attachment:
        async with self.db.tenant(call.tenant_id) as tx:
            if (attachment := await store.get(tx, call.attachment_id)) is None:
                raise Closed
        return attachment

    async def _keep(self, turn: OpenTurn, attachment: Attachment, found: str) -> None:
        async with self.db.tenant(turn.tenant.id) as tx:
            await words.keep(tx, turn.conversation.id, attachment, found)
            if attachment.kind == "voice":
                await filing.refile(tx, turn.conversation.id)
