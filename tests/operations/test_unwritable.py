"""A database that answers but takes no write is an outage like any other."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncpg
import pytest

from models.migrate import migrate
from tests.databases import empty_database
from tests.product import eventually, refusal
from tether.plumbing import db


@pytest.fixture(scope="module")
def small_disk(postgres):
    """None where no file system can be mounted."""
    with tempfile.TemporaryDirectory(prefix="tether-disk-") as name:
        mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", name]
        if subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        owner = postgres.data.stat()
        os.chown(name, owner.st_uid, owner.st_gid)
        yield Path(name)
        subprocess.run(["umount", "--lazy", name], check=True)


@pytest.fixture(scope="module")
async def database(postgres, small_disk):
    """Its name. It lies on the small disk, if there is one."""
    name = (await empty_database(postgres)).rpartition("/")[2]
    admin = await asyncpg.connect(postgres.superuser_url)
    if small_disk:
        await admin.execute(f"create tablespace small location '{small_disk}'")
        await admin.execute(f"alter database {name} set tablespace small")
    await asyncio.to_thread(migrate, f"{postgres.url.rpartition('/')[0]}/{name}")
    yield name
    await admin.execute(f"drop database {name} with (force)")
    await admin.execute("drop tablespace if exists small")
    await admin.close()


@pytest.fixture
async def product(start, postgres, database, monkeypatch):
    monkeypatch.setattr("api.routes.health.PROBE_SECONDS", 60)
    url = f"{postgres.url.rpartition('/')[0]}/{database}"
    return await start(database_url=url, with_worker=False)


async def readiness(product):
    response = await product.http.get("/readyz")
    return response.status_code, response.json().get("message")


def send(tenant):
    return tenant.send("Where is my order?", headers={"Prefer": "respond-async"})


async def assert_unavailable(product, tenant):
    response = await send(tenant)
    assert (refusal(response), response.headers["Retry-After"]) == ((503, "unavailable"), "2")
    assert await readiness(product) == (503, "The database is out of disk, or read-only.")


async def assert_recovers(product, tenant):
    async def is_back():
        return (await readiness(product))[0] == 200 and (await send(tenant)).is_success

    assert await eventually(is_back)


async def test_a_full_disk(product, small_disk, monkeypatch):
    if small_disk is None:
        pytest.skip("Only root can mount a small file system.")
    monkeypatch.setattr(db, "UNWRITABLE_SECONDS", 0)
    tenant = await product.tenant()
    assert await readiness(product) == (200, None)
    with suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(32 * 2**20))
    try:
        assert (await readiness(product))[0] == 503  # Before any customer has found out.
        await assert_unavailable(product, tenant)
    finally:
        (small_disk / "filler").unlink()
    await assert_recovers(product, tenant)


async def test_a_disk_with_room_for_the_probe_alone(product, monkeypatch):
    monkeypatch.setattr(db, "UNWRITABLE_SECONDS", 3600)
    tenant = await product.tenant()
    async with product.services.db.system() as tx:
        await tx.execute("""
            create function no_room() returns trigger language plpgsql
                as 'begin raise disk_full; end';
            create trigger no_room before insert on messages execute function no_room()
        """)

    await assert_unavailable(product, tenant)

    async with product.services.db.system() as tx:
        await tx.execute("drop function no_room cascade")


async def test_a_database_that_is_read_only_for_a_while(product, database, sql, monkeypatch):
    monkeypatch.setattr(db, "UNWRITABLE_SECONDS", 0)
    tenant = await product.tenant()
    await sql.execute(f"alter database {database} set default_transaction_read_only = on")
    await sql.execute(
        "select pg_terminate_backend(pid, 60000) from pg_stat_activity where datname = $1", database
    )

    async def has_noticed():
        return "read-only" in ((await readiness(product))[1] or "")

    await eventually(has_noticed)
    await assert_unavailable(product, tenant)
    await sql.execute(f"alter database {database} reset all")
    await assert_recovers(product, tenant)
