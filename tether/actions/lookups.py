"""Fetching the facts that a write's rules and summary need."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID, uuid4

from pydantic_core import from_json

from models.tables.tenancy import Tenant
from tether.actions.writes import Findings, Write
from tether.expressions.scope import Scope, Unevaluable
from tether.tools import schemas
from tether.tools.dispatch import Attempt, Dispatcher, Invocation
from tether.tools.tool import Tool


class LookupFailed(Exception):
    """The host has said neither what it has, nor that it has nothing."""

    def __init__(self, attempt: Attempt) -> None:
        super().__init__(attempt.status)
        self.attempt = attempt


@dataclass(frozen=True)
class Lookups:
    dispatcher: Dispatcher
    tenant: Tenant
    tools: Mapping[str, Tool]
    session_id: str
    turn_id: UUID

    async def examine(self, write: Write, timeout: float) -> Findings:
        """With facts fetched now."""
        if (invocation := self._invocation(write)) is None:
            return write.examine()
        attempt = await self.dispatcher.send(invocation, timeout)
        if attempt.status != "ok" and not attempt.is_refusal:
            raise LookupFailed(attempt)
        return write.examine(facts_in(attempt), self.tools[invocation.tool.name].hide)

    def _invocation(self, write: Write) -> Invocation | None:
        lookup, owner = write.tool.lookup, write.owner
        tool = self.tools.get(lookup.tool) if lookup else None
        if not (lookup and tool and tool.kind == "read") or (tool.bind and owner.kind == "visitor"):
            return None
        scope = Scope(owner, arguments=write.arguments)
        try:
            given = {name: scope.json(text) for name, text in lookup.arguments.items()}
        except Unevaluable:
            return None
        if schemas.problems(tool.parameters, arguments := tool.bound(given, owner)):
            return None
        # Rules may read hidden fields. The key is new, or a host could answer from its cache.
        whole = tool.model_copy(update={"hide": []})
        return Invocation(
            self.tenant, whole, arguments, owner, self.session_id, self.turn_id, str(uuid4())
        )


def facts_in(attempt: Attempt) -> object:
    """None if nothing was found."""
    if attempt.status != "ok" or attempt.is_empty:
        return None
    try:
        facts = from_json(attempt.text)
    except ValueError:
        facts = attempt.text
    return None if facts in ("", [], {}) else facts
