"""Remember where a site was read from, when to read it again, and which pages to leave alone."""

import sqlalchemy as sa
from alembic import op

from models.isolation import isolate

revision = "0025"
down_revision = "0024"

PATH = "regexp_replace({}, '^https?://[^/]*', '')"
START = rf"regexp_replace({PATH.format('url')}, '^(/[^?]*[^/?])/+(\?|$)', '\1\2')"

# Nothing says which start led to a page, so each is taken to.
STARTS = f"""
    update documents d set starts = array(
        select distinct {START} from crawls
        where tenant_id = d.tenant_id and site = d.site and status <> 'failed'
    ) where site is not null
"""
REPEATS = f"""
    update crawls set repeats = true where id in (
        select (array_agg(id order by created_at desc))[1] from crawls
        group by tenant_id, site, {START}
        having bool_or(status in ('indexing', 'ready'))
    )
"""
# Only an owner's replacement is audited, and a crawl that undid it has moved `updated_at` on.
REPLACED = f"""
    with replaced as (
        select tenant_id, site, url, id from documents d where site is not null and exists (
            select from audit where tenant_id = d.tenant_id and event = 'document.replaced'
                and subject = d.id::text and created_at >= d.updated_at
        )
    ), withheld as (
        insert into withheld_pages (tenant_id, site, path, document_id)
        select tenant_id, site, {PATH.format("url")}, id from replaced on conflict do nothing
    )
    update documents d set site = null, starts = '{{}}', written = u.filename is null
    from replaced, uploads u where d.id = replaced.id and u.document_id = d.id
"""
DELETED = f"""
    insert into withheld_pages (tenant_id, site, path)
    select v.tenant_id, site, {PATH.format("v.url")} from crawl_visits v join (
        select distinct on (tenant_id, site) id, site from crawls
        where status in ('indexing', 'ready') order by tenant_id, site, created_at desc
    ) latest on latest.id = v.crawl_id
    where outcome = 'read' and not is_sitemap and not exists (
        select from documents where tenant_id = v.tenant_id and url = v.url and site is not null
    ) on conflict do nothing
"""


def upgrade() -> None:
    op.add_column(
        "documents", sa.Column("starts", sa.ARRAY(sa.Text()), server_default="{}", nullable=False)
    )
    op.add_column("crawls", sa.Column("every_days", sa.Float()))
    op.add_column(
        "crawls", sa.Column("repeats", sa.Boolean(), server_default="false", nullable=False)
    )
    op.create_index(
        "crawls_finished_at_idx", "crawls", ["finished_at"], postgresql_where=sa.text("repeats")
    )
    op.create_table(
        "withheld_pages",
        sa.Column("tenant_id", sa.Uuid(), nullable=False),
        sa.Column("site", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("document_id", sa.Uuid()),
        sa.Column("digest", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tenant_id", "site", "path"),
    )
    isolate("withheld_pages")
    for statement in (STARTS, REPEATS, REPLACED, DELETED):
        op.execute(statement)
