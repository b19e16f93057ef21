"""Lays an offer over the catalog: the source's changes come in, and the tenant's edits stay."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from tether.imports import names
from tether.imports.document import Unsupported
from tether.imports.offer import UNUSABLE, Offer
from tether.plumbing.settings import Settings
from tether.tools.catalog import check_tool
from tether.tools.tool import Source, Tool

_ABSENT: Any = object()
_BY_KEY = ("parameters", "rest")  # The other fields are edited whole.
_FROM_THE_SOURCE = ("domain", "description", "parameters", "url", "kind", "rest", "mcp")


class Change(BaseModel):
    name: str
    fields: list[str]


class Deleted(BaseModel):
    name: str
    operation: str


class Merge:
    """`last` is what the source gave last time, by operation, before any edit."""

    def __init__(
        self, source: str, catalog: Sequence[Tool], last: dict[str, Tool], settings: Settings
    ) -> None:
        self.catalog = {tool.name: tool for tool in catalog}
        self.imported: dict[str, Tool] = {}  # By operation.
        self.added: list[str] = []
        self.changed: list[Change] = []
        self.removed: list[str] = []
        self.deleted: list[Deleted] = []  # By the tenant, and so not brought back.
        self.warnings: list[str] = []
        self._source = source
        self._settings = settings
        self._present = {
            tool.source.operation: tool
            for tool in catalog
            if tool.source and tool.source.name == source
        }
        # With every tool of the source deleted, the tenant is starting over.
        self.last = dict(last) if self._present else {}

    def take(self, offer: Offer) -> None:
        self._follow_moves(offer)
        for operation in self.last.keys() - offer.operations:
            del self.last[operation]
        for operation, tool in self._present.items():
            if operation not in offer.operations:
                self.removed.append(self.catalog.pop(tool.name).name)
        for operation, offered in offer.tools.items():
            try:
                self._take_one(offer, operation, offered)
            except UNUSABLE as error:
                offer.skip(operation, None, error)

    def _take_one(self, offer: Offer, operation: str, offered: Tool) -> None:
        current = self._present.get(operation)
        settled: dict[str, Any] = {"source": Source(name=self._source, operation=operation)}
        if operation in offer.reads:
            settled["kind"] = "read"
        if current:
            last = self.last.get(operation) or _unedited(current)
            tool = self._updated(current, last, offered, settled)
            fields = [name for name, value in tool if value != getattr(current, name)]
            self.changed += [Change(name=tool.name, fields=fields)] if fields else []
        elif operation in self.last and operation not in offer.named | offer.restored:
            self.deleted.append(Deleted(name=offered.name, operation=operation))
            raise Unsupported(
                "Its tool was deleted. To bring it back, import this operation by name."
            )
        else:
            name = names.unique(offered.name, self.catalog)
            tool = offered.model_copy(update=settled | {"name": name})
            self.added.append(name)
            if name != offered.name:
                self.warnings.append(f"`{name}` is so named because `{offered.name}` was taken.")
        self.catalog[tool.name] = self.imported[operation] = tool
        self.last[operation] = offered

    def _updated(self, current: Tool, last: Tool, offered: Tool, settled: dict[str, Any]) -> Tool:
        before, ours, theirs = (tool.model_dump() for tool in (last, current, offered))
        fields = {
            key: _merged(before[key], ours[key], theirs[key], by_key=key in _BY_KEY) for key in ours
        }
        declared = fields["parameters"].get("properties", {})
        if lost := [name for name in current.bind if name not in declared]:
            # Left open, the tool would serve customers with nothing to hold it to their own data.
            fields |= {"bind": {n: v for n, v in current.bind.items() if n in declared}}
            fields |= {"audience": [kind for kind in current.audience if kind == "staff"]}
            self.warnings.append(
                f"`{current.name}` no longer has the bound parameter `{lost[0]}`, so it is closed "
                "to customers. Bind another and open it again."
            )
        tool = Tool(**fields | settled | {"name": current.name})
        if tool.model_copy(update={"source": None}) != offered:
            check_tool(tool, self._settings)
        return tool

    def _follow_moves(self, offer: Offer) -> None:
        """An operation is the same one if it kept its name, or its method and its path's shape."""
        gone = {
            mark: operation
            for operation, tool in self.last.items()
            if operation not in offer.operations
            for mark in _marks(operation, tool)
        }
        for operation, offered in offer.tools.items():
            olds = (gone[mark] for mark in _marks(operation, offered) if mark in gone)
            old = next((each for each in olds if each in self.last), None)
            if old and operation not in self.last:
                self.last[operation] = self.last.pop(old)
                if old in self._present:
                    self._present[operation] = self._present.pop(old)


def _unedited(tool: Tool) -> Tool:
    """For a tool that was copied from another catalog, with no record of what its source gave."""
    return Tool(name=tool.name, **{name: getattr(tool, name) for name in _FROM_THE_SOURCE})


def _marks(operation: str, tool: Tool) -> Iterator[tuple[str, str]]:
    yield "shape", re.sub(r"\{[^{}]*\}", "{}", operation)
    yield tool.kind, tool.name


def _merged(before: Any, ours: Any, theirs: Any, *, by_key: bool) -> Any:
    """Where both sides changed the same thing, the tenant's stands."""
    if ours == before:
        return theirs
    if not (by_key and all(isinstance(side, dict) for side in (before, ours, theirs))):
        return ours
    merged = {
        key: _merged(*(side.get(key, _ABSENT) for side in (before, ours, theirs)), by_key=True)
        for key in theirs | ours
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}
