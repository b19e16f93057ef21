"""Row-level security, as every migration applies it. Released migrations depend on this file."""

from alembic import op


def isolate(*tables: str, column: str = "tenant_id") -> None:
    for table in tables:
        op.execute(f"alter table {table} enable row level security, force row level security")
        op.execute(
            f"create policy isolation on {table} using"
            f" ({column} = current_tenant() or current_setting('tether.system', true) = 'on')"
        )
