"""The sections of context that a tenant has asked Tether to fetch before each turn."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from pydantic import Field
from pydantic_core import to_json

from models.tables.context import Section
from tether.plumbing.addresses import check_url
from tether.plumbing.db import CONFINED, Tx
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape
from tether.plumbing.versions import ABSENT, content_version, require_version
from tether.tenancy import audit
from tether.tenancy.owners import OwnerKind
from tether.tools.tool import Name

__all__ = ["Definition", "Section", "check", "listed", "load", "replace", "version_of"]

MAX_SECTIONS = 20
MAX_TTL_SECONDS = 24 * 3600


class Definition(Shape):
    """A section, as a tenant registers it."""

    name: Name
    url: str = Field(max_length=2_000)
    ttl_seconds: float = Field(default=60, ge=0, le=MAX_TTL_SECONDS)
    audience: list[OwnerKind] = ["staff"]


def check(definitions: Sequence[Definition], settings: Settings) -> None:
    if len(definitions) > MAX_SECTIONS:
        raise TooLarge("too_many_sections", f"A tenant has at most {MAX_SECTIONS} sections.")
    for name, count in Counter(definition.name for definition in definitions).items():
        if count > 1:
            message = f"{count} sections are named `{name}`. Rename them."
            raise Invalid("duplicate_section", message, field="name", kind="taken")
    for place, definition in enumerate(definitions):
        try:
            check_url(definition.url, allow_private=settings.allow_private_hosts)
        except Invalid as refusal:
            named = f"Section `{definition.name}`, `url`"
            raise refusal.at(f"sections.{place}.url", named) from None


def version_of(definitions: Sequence[Definition]) -> str:
    return content_version(to_json(definitions)) if definitions else ABSENT


async def replace(
    tx: Tx, definitions: Sequence[Definition], actor: str, if_version: str | None = None
) -> None:
    """Takes definitions that have passed `check`. What was cached goes with the old sections."""
    tenant_id = await tx.value(
        "select id from tenants where id = current_tenant() for no key update"
    )
    require_version(version_of(await listed(tx)), if_version)
    await tx.execute("delete from context_sections where tenant_id = current_tenant()")
    for position, definition in enumerate(definitions):
        await tx.insert(Section(tenant_id=tenant_id, position=position, **definition.model_dump()))
    names = ", ".join(definition.name for definition in definitions)
    await audit.record(tx, actor, "context_sections.replaced", tenant_id, detail=names or None)


async def listed(tx: Tx) -> list[Definition]:
    records = await tx.records(
        "select name, url, ttl_seconds, audience from context_sections"
        " where tenant_id = current_tenant() order by position"
    )
    return [Definition(**record) for record in records]


async def load(tx: Tx, tenant_id: UUID, owner_kind: OwnerKind) -> list[Section]:
    """The sections that this kind of owner may be grounded in."""
    return await tx.all(
        Section,
        "select * from context_sections"
        f" where {CONFINED} and tenant_id = $1 and $2 = any(audience) order by position",
        tenant_id,
        owner_kind,
    )
