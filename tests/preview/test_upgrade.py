"""Sites that 0.1.0 read come under the schedule, which must not undo what their owners did."""

import asyncio
import json
from pathlib import Path

import asyncpg

from models.migrate import migrate
from tests.databases import empty_database

STORED = Path(__file__).parents[1] / "upgrade/0.1.0.json"
A_SITE = """
    insert into crawls
        (id, tenant_id, url, site, max_pages, status, bytes_read, removed, created_at)
    select gen_random_uuid(), id, 'https://a.example' || path, 'a.example', 9, status, 0, 0,
        at::date
    from tenants, (values
        ('/', 'ready', '2026-01-01'), ('/', 'ready', '2026-01-02'),
        ('/typo', 'failed', '2026-01-03'),
        ('/help/', 'ready', '2025-01-01'), ('/help', 'ready', '2025-01-02')
    ) crawl (path, status, at);
    insert into crawl_visits (crawl_id, tenant_id, url, is_sitemap, depth, position, outcome)
    select id, tenant_id, url || path, false, 0, 0, 'read'
    from crawls, unnest(array['', 'deleted', 'replaced']) path where status = 'ready';
    insert into documents (id, tenant_id, title, url, site, audience, status, version, chunks)
    select gen_random_uuid(), id, path, 'https://a.example' || path, 'a.example', '{}',
        'ready', 1, 0
    from tenants, unnest(array['/', '/replaced']) path;
    insert into uploads (document_id, tenant_id, digest) select id, tenant_id, '' from documents;
    insert into audit (id, tenant_id, actor, event, subject)
    select gen_random_uuid(), tenant_id, 'admin', 'document.replaced', id
    from documents where title = '/replaced'
"""


async def test_what_was_deleted_or_replaced_before_the_upgrade_is_withheld(postgres):
    url = await empty_database(postgres)
    await asyncio.to_thread(migrate, url, "0015")
    sql = await asyncpg.connect(postgres.superuser_url, database=url.rpartition("/")[2])
    tenants = json.dumps(json.loads(STORED.read_text())["tables"]["tenants"][:1])
    query = "insert into tenants select * from json_populate_recordset(null::tenants, $1)"
    await sql.execute(query, tenants)
    await sql.execute(A_SITE)

    await asyncio.to_thread(migrate, url)

    pages = await sql.fetch("select title, site, starts, written from documents order by title")
    withheld = await sql.fetch("select path, document_id is null from withheld_pages order by path")
    repeats = await sql.fetchval("select array_agg(repeats order by created_at) from crawls")
    await sql.close()
    assert list(map(tuple, pages)) == [
        ("/", "a.example", ["/", "/help"], False),
        ("/replaced", None, [], True),
    ]
    assert list(map(tuple, withheld)) == [("/deleted", True), ("/replaced", False)]
    assert repeats == [False, True, False, True, False]
