"""What a model is shown of a conversation's attachments: the newest, as far as there is room."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from pydantic import BaseModel

from tether.attachments import words
from tether.attachments.views import AttachmentView
from tether.llm import sizes
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings

MOST_PHOTOS = 10
# In bytes for each token of the model's window, which holds about two.
PHOTOS_SHARE, DOCUMENTS_SHARE = 0.8, 0.5


class Shown(BaseModel, frozen=True):
    photos: list[UUID] = []
    documents: dict[UUID, str] = {}
    cut: list[UUID] = []  # The documents that go on past what is shown.

    def has(self, attachment: AttachmentView) -> bool:
        is_heard = bool(attachment.transcript)
        return is_heard or attachment.id in self.photos or attachment.id in self.documents


async def choose(tx: Tx, in_view: Sequence[AttachmentView], settings: Settings) -> Shown:
    """`in_view` is oldest first. Without a document among them, Postgres is not asked."""
    if not settings.has_model:
        return Shown()
    found = await words.found_in(tx, [each.id for each in in_view if each.kind == "document"])
    photos = [each.id for each in in_view if each.kind == "photo"]
    whole = {document: text for document, text in found.items() if text}
    return narrowed(Shown(photos=photos, documents=whole), settings)


def narrowed(shown: Shown, settings: Settings) -> Shown:
    """To what that model takes."""
    window, documents = settings.model_context_tokens, shown.documents
    fitting = min(int(window * PHOTOS_SHARE) // sizes.of_photo(settings), MOST_PHOTOS)
    photos = shown.photos[-max(fitting, 1) :] if settings.sees_photos else []
    if sum(len(text.encode()) for text in documents.values()) > window * DOCUMENTS_SHARE:
        documents = _shared(documents, int(window * DOCUMENTS_SHARE))
    cut = [
        each for each in documents if each in shown.cut or documents[each] != shown.documents[each]
    ]
    return Shown(photos=photos, documents=documents, cut=cut)


def _shared(texts: Mapping[UUID, str], room: int) -> dict[UUID, str]:
    """Each gets an equal share, and what a short one leaves goes to the longer."""
    shares: dict[UUID, str] = {}
    for document in sorted(texts, key=lambda each: (len(texts[each]), each)):
        kept = texts[document].encode()[: room // (len(texts) - len(shares))]
        shares[document] = kept.decode(errors="ignore")
        room -= len(kept)
    return shares
