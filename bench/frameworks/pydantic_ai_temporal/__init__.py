"""Pydantic AI on Temporal."""
