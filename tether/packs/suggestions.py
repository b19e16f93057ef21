"""Vocabulary that waits for a person before it joins the pack."""

import json
from typing import Literal
from uuid import UUID

from models.tables.packs import Suggestion
from tether.packs import store
from tether.packs.pack import Lexicon
from tether.plumbing.db import Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.paging import Page
from tether.tenancy import audit

MAX_PENDING = 50

Status = Literal["pending", "accepted", "dismissed"]

_WITH_STATUS = "from pack_suggestions where tenant_id = current_tenant() and status = $1"


async def file(tx: Tx, lexicon: Lexicon, source: str | None, actor: str) -> Suggestion:
    """A build files on every run, so words that are already waiting are not filed again."""
    words = json.dumps(lexicon, ensure_ascii=False)
    # Locking the tenant's row keeps concurrent filers under the cap.
    tenant_id = await tx.value(
        "select id from tenants where id = current_tenant() for no key update"
    )
    same = f"select * {_WITH_STATUS} and lexicon = $2"
    if waiting := await tx.first(Suggestion, same, "pending", words):
        return waiting
    if await tx.value(f"select count(*) {_WITH_STATUS}", "pending") >= MAX_PENDING:
        raise Conflict(
            "too_many_suggestions",
            f"{MAX_PENDING} suggestions are waiting. Accept or dismiss some, then file this again.",
        )
    suggestion = Suggestion(tenant_id=tenant_id, lexicon=words, source=source)
    await tx.insert(suggestion)
    await audit.record(tx, actor, "suggestion.filed", suggestion.id)
    return suggestion


async def listed(tx: Tx, status: Status, page: Page) -> tuple[list[Suggestion], str | None]:
    return await page.of(tx, Suggestion, f"select * {_WITH_STATUS}", status)


async def accept(tx: Tx, suggestion_id: UUID, actor: str) -> tuple[int, list[str]]:
    """The new version of the pack, and the domains that it gained."""
    suggestion = await _decide(tx, suggestion_id, "accepted", actor)
    version, added = await store.extend(tx, json.loads(suggestion.lexicon), actor)
    await tx.execute(
        "update pack_suggestions set added_domains = $2 where id = $1", suggestion_id, added
    )
    return version, added


async def dismiss(tx: Tx, suggestion_id: UUID, actor: str) -> Suggestion:
    return await _decide(tx, suggestion_id, "dismissed", actor)


async def _decide(tx: Tx, suggestion_id: UUID, status: Status, actor: str) -> Suggestion:
    decided = await tx.first(
        Suggestion,
        "update pack_suggestions set status = $2, decided_at = now()"
        " where id = $1 and status = 'pending' returning *",
        suggestion_id,
        status,
    )
    if decided:
        await audit.record(tx, actor, f"suggestion.{status}", suggestion_id)
        return decided
    if earlier := await tx.value(
        "select status from pack_suggestions where id = $1", suggestion_id
    ):
        raise Conflict("already_decided", f"This suggestion was already {earlier}.")
    raise NotFound(
        "unknown_suggestion", "No such suggestion. GET /v1/domain-pack/suggestions lists them."
    )
