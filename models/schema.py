"""What a running Tether needs to know of the schema, without loading Alembic."""

from pathlib import Path

MIGRATIONS = Path(__file__).parent / "migrations"
PLAIN_ROLE = "tether_plain"
VECTOR_SCHEMA = """
    select extnamespace::regnamespace::text as schema, extversion as version,
        has_schema_privilege(extnamespace, 'usage') as is_usable
    from pg_extension where extname = 'vector'
"""


def is_behind(revision: str | None) -> bool:
    """A newer schema will do: migrations only add, so the last release runs during an upgrade."""
    newest = max(path.name for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    return revision is None or revision < newest.partition("_")[0]
