"""The tables, a module per subject."""

from models.tables import base, tenancy  # Every table refers to `tenants`.

__all__ = ["base", "tenancy"]
