"""The written answer to a message that asks its question and nothing else."""

from tether.knowledge import questions, sections
from tether.knowledge.sections import Section
from tether.language.detection import detect
from tether.plumbing.db import Tx
from tether.routing.message import Message
from tether.tenancy.owners import OwnerKind


async def answer_to(tx: Tx, prompt: str, reader: OwnerKind) -> Section | None:
    """It is headed by the message, so that it is quoted as a chosen section is."""
    language = detect(prompt)
    wordings = [
        wording
        for wording, around in questions.trimmings(prompt)
        if not around or Message(around, language).is_only("greeting", "thanks", "filler")
    ]
    if not (answer := await questions.answer_to(tx, wordings, reader)):
        return None
    return Section(**answer.source, text=sections.joined(answer.chunks), score=1, heading=prompt)
