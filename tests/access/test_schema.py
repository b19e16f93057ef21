"""What Postgres itself enforces, whatever the code forgets."""

import asyncpg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from models.migrate import engine
from tests.databases import apart
from tests.product import ok, refusal
from tether.plumbing.db import CONFINED

TABLES = "from pg_class c where relnamespace = 'public'::regnamespace and relkind = 'r'"


async def test_every_table_is_under_forced_row_level_security(sql):
    confined = (
        "relrowsecurity and relforcerowsecurity and exists (select from pg_policy"
        " where polrelid = c.oid and pg_get_expr(polqual, polrelid) like '%current_tenant()%')"
    )
    exempt = await sql.fetch(f"select relname {TABLES} and not ({confined})")
    assert {name for (name,) in exempt} == {"alembic_version"}


async def test_no_foreign_key_can_reach_into_another_tenant_or_outlive_its_own(sql):
    keys = await sql.fetch(
        "select conrelid::regclass::text, pg_get_constraintdef(oid) from pg_constraint"
        " where contype = 'f'"
    )
    assert {table for table, _ in keys} == {*SQLModel.metadata.tables} - {
        "tenants",
        "link_requests",
    }
    for table, definition in keys:
        assert "tenant_id) REFERENCES" in definition, table
        assert definition.endswith("ON DELETE CASCADE"), table


# Alembic cannot compare an index on an expression that has an operator class.
@pytest.mark.filterwarnings("ignore:.*(operator clause|approximate signature)")
async def test_the_migrations_make_what_the_table_classes_say(postgres, sql):
    def differences(connection):
        # Postgres respells this one's CASE, which Alembic takes for a change.
        opts = {"include_object": lambda _, name, *rest: name != "conversations_session_key"}
        context = MigrationContext.configure(connection, opts=opts)
        return compare_metadata(context, SQLModel.metadata)

    async with engine(postgres.url).connect() as connection:
        assert await connection.run_sync(differences) == []
    unlogged = await sql.fetch(f"select relname {TABLES} and relpersistence = 'u'")
    declared = {name for name, table in SQLModel.metadata.tables.items() if table._prefixes}
    assert {name for (name,) in unlogged} == declared


async def test_a_connection_that_names_no_tenant_sees_nothing(postgres, tenant):
    connection = await asyncpg.connect(postgres.url)
    assert await connection.fetchval("select count(*) from tenants") == 0
    await connection.close()


async def test_tether_is_confined_even_when_given_a_superuser(stack, provider):
    async with apart(stack, owner="postgres") as tether:
        mine, theirs = await tether.tenant(), await tether.tenant()
        answer = await theirs.customer().chat("Hello")
        ok(await theirs.get(f"/v1/turns/{answer['turn_id']}"))

        assert refusal(await mine.get(f"/v1/turns/{answer['turn_id']}")) == (404, "unknown_turn")
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            async with tether.services.db.tenant(mine.id) as tx:
                assert await tx.value("select array(select id from tenants)") == [mine.id]
                await tx.execute("insert into webhooks values ($1, '')", theirs.id)


async def test_a_lone_statement_sees_the_tenant_that_it_names_and_leaves_no_trace(tether, tenant):
    await tether.tenant()
    async with tether.services.db.statement() as tx:
        for _ in range(8):  # Postgres changes to a generic plan at the sixth.
            seen = await tx.records(f"select tenant_id from meters where {CONFINED}", tenant.id)
            assert [tenant_id for (tenant_id,) in seen] == [tenant.id]
            assert await tx.records("select tenant_id from meters") == []
