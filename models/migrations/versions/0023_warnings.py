"""Add what could not be read of a document."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

# A file is dropped once it is read, so only its owner can have it read again.
READ_EARLIER = """
    update documents d set warnings = array[
        'An earlier version of Tether read this file, and may have misread its tables and'
        ' its struck-out or hidden text. Upload it again.'
    ]
    from uploads u
    where u.document_id = d.id and u.filename is not null and d.serving_version is not null
"""


def upgrade() -> None:
    for table in ("documents", "uploads"):
        op.add_column(
            table, sa.Column("warnings", sa.ARRAY(sa.Text()), server_default="{}", nullable=False)
        )
    op.execute(READ_EARLIER)
