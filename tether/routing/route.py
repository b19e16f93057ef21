"""What routing decides about one message."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Intent = Literal["greeting", "handoff", "preference", "navigation", "question", "out_of_scope"]


class Route(BaseModel):
    model_config = ConfigDict(frozen=True)

    intent: Intent
    domains: list[str] = []
    """Those that the message matched, best first."""
    tools: list[str] = []
    """The eligible tools to offer, best first."""
    pick: str | None = None
    """The one eligible tool that clearly wins, for an answer without a model."""
    follow_up: bool = False
    """The message goes on with the previous one's subject."""
    thanks: bool = False
    """The greeting is thanks or a goodbye."""
    danger: bool = False
    """The message reports danger to someone's life."""
    matches: dict[str, list[str]] = {}
    """For each domain, the message's words that matched it. Text: keep it out of logs."""
