"""The business's own rules for the model: every version, and a draft to try first."""

from models.tables.instructions import InstructionsVersion
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.paging import Page
from tether.plumbing.versions import content_version, require_version
from tether.tenancy import audit

MAX_CHARACTERS = 32_000
DRAFT = -1  # In place of a version.

_MINE = "from instructions where tenant_id = current_tenant()"


async def get(tx: Tx, version: int) -> InstructionsVersion | None:
    return await tx.first(
        InstructionsVersion, f"select * {_MINE} and version = $1::bigint", version
    )


async def load(tx: Tx, version: int) -> str:
    found = await get(tx, version) if version else None
    return found.text if found else ""


async def find(tx: Tx, version: int) -> InstructionsVersion:
    if version > 0 and (found := await get(tx, version)):
        return found
    raise NotFound("unknown_version", "No such version. GET /v1/instructions/versions lists them.")


async def versions(tx: Tx, page: Page) -> tuple[list[InstructionsVersion], str | None]:
    """Newest first, without their text."""
    query = f"select id, version, created_at {_MINE} and version > 0"
    return await page.of(tx, InstructionsVersion, query)


async def register(tx: Tx, text: str, actor: str, if_version: str | None = None) -> int:
    """Puts the text in force. A draft of that very text has served its purpose, and goes."""
    version = await _add(tx, text, actor, "instructions.registered")
    require_version(version - 1, if_version)
    await tx.execute(f"delete {_MINE} and version = $1 and text = $2", DRAFT, text)
    return version


async def restore(tx: Tx, version: int, actor: str) -> int:
    return await _add(tx, (await find(tx, version)).text, actor, "instructions.restored")


def draft_version(in_force: int, draft: InstructionsVersion | None) -> str:
    """It changes with the text in force too, since publishing the draft would replace that."""
    return content_version(repr((in_force, draft and draft.text)).encode())


async def hold_draft(tx: Tx, if_version: str | None) -> int:
    """Nobody else can write until this transaction ends. Gives the version in force."""
    in_force: int = await tx.value(
        "select instructions_version from tenants where id = current_tenant() for no key update"
    )
    require_version(draft_version(in_force, await get(tx, DRAFT)), if_version)
    return in_force


async def save_draft(tx: Tx, text: str, actor: str) -> InstructionsVersion:
    await audit.record(tx, actor, "instructions.drafted", "draft")
    return await _write(tx, DRAFT, text)


async def discard_draft(tx: Tx, actor: str) -> None:
    if await tx.value(f"delete {_MINE} and version = $1 returning true", DRAFT):
        await audit.record(tx, actor, "instructions.draft_discarded", "draft")


async def _add(tx: Tx, text: str, actor: str, event: str) -> int:
    # The update locks the tenant's row, so the order of times is the order of versions.
    version: int = await tx.value(
        "update tenants set instructions_version = instructions_version + 1"
        " where id = current_tenant() returning instructions_version"
    )
    await _write(tx, version, text)
    await audit.record(tx, actor, event, version)
    return version


async def _write(tx: Tx, version: int, text: str) -> InstructionsVersion:
    return await tx.one(
        InstructionsVersion,
        """
        insert into instructions (id, tenant_id, created_at, version, text)
        values (gen_random_uuid(), current_tenant(), clock_timestamp(), $1, $2)
        on conflict (tenant_id, version)
        do update set text = excluded.text, created_at = excluded.created_at returning *
        """,
        version,
        text,
    )
