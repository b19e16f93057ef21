"""What a document or a server has to give, before it meets the catalog."""

from dataclasses import dataclass, field

from pydantic import BaseModel, ValidationError

from tether.imports import names
from tether.imports.document import Unsupported, is_storable
from tether.imports.security import Suggestion
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.settings import Settings
from tether.tools.catalog import check_tool
from tether.tools.tool import Tool

MAX_VALUES = 1_000_000  # In all the tools of one import.

# Each of these skips one operation and lets the others in.
UNUSABLE = (Unsupported, Invalid, ValidationError)


class Skipped(BaseModel):
    operation: str
    operation_id: str | None = None
    reason: str


@dataclass
class Offer:
    title: str
    url: str
    operations: set[str]  # All that the source has, chosen or not.
    tools: dict[str, Tool] = field(default_factory=dict)  # By operation.
    named: set[str] = field(default_factory=set)  # The operations that were asked for one by one.
    restored: set[str] = field(default_factory=set)  # Those whose deleted tools are wanted back.
    reads: set[str] = field(default_factory=set)  # Those that the tenant says change nothing.
    skipped: list[Skipped] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)  # By operation.
    warnings: list[str] = field(default_factory=list)
    needs_credential: bool = False
    credentials: list[Suggestion] = field(default_factory=list)
    _values: int = 0

    def add(self, operation: str, tool: Tool, settings: Settings) -> None:
        """Holds the tool to the rules for a request's body too, so that it can be PUT back."""
        self._count(tool.model_dump(), settings.max_json_depth - 2)
        if self._values > MAX_VALUES:
            message = "The tools' schemas are too large together. Import fewer operations."
            raise TooLarge("too_large", message)
        check_tool(tool, settings)
        self.tools[operation] = tool

    def _count(self, value: object, levels: int) -> None:
        self._values += 1
        if isinstance(value, str) and not is_storable(value):
            raise Unsupported("It holds a character that text cannot, such as NUL.")
        if isinstance(value, dict | list):
            if not levels:
                raise Unsupported("Its schema is nested too deeply.")
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._count(part, levels - 1)

    def skip(self, operation: str, operation_id: str | None, error: Exception) -> None:
        reason = str(error)
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            reason = f"Its `{'.'.join(map(str, problem['loc']))}` cannot be used: {problem['msg']}."
        self.skipped.append(Skipped(operation=operation, operation_id=operation_id, reason=reason))

    @property
    def source_name(self) -> str:
        return names.slug(self.title).lower() or "api"


def no_match(kind: str, asked: str, known: list[str]) -> Invalid:
    some = ", ".join(list(dict.fromkeys(known))[:30]) or "none"
    message = f"No {kind} is named `{asked[:200]}`. There are: {some}."
    return Invalid(f"unknown_{kind}", message, name=asked[:200], known=some)
