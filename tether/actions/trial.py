"""Trying a tool's guard or rules on samples, before it is saved."""

from decimal import Decimal
from functools import reduce
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue
from pydantic_core import from_json, to_json

from tether.actions.lookups import facts_in
from tether.actions.writes import Verdict, Write
from tether.language.translations import Language
from tether.plumbing.shape import Shape
from tether.tenancy.owners import HostId, Owner, OwnerKind
from tether.tools import checks, guards
from tether.tools.dispatch import Attempt
from tether.tools.tool import Tool


class SampleOwner(Shape):
    kind: OwnerKind = "customer"
    id: HostId = "1"


class Trial(Shape):
    tool: Tool
    arguments: dict[str, Any] = {}
    result: JsonValue = None  # Of the read, or of the write's lookup.
    owner: SampleOwner = SampleOwner()
    language: Language = "en"
    drawn: Decimal = Field(default=Decimal(0), ge=0, max_digits=20)  # Already, on each allowance.


class Outcome(BaseModel):
    then: Literal["shown", "not_found", "owner", "staff", "deny"]
    rule: str | None = None  # What decided it.
    result: JsonValue = None  # What the model would be given.
    reason: str | None = None  # What the owner would be told of a denial.
    summary: str | None = None


def run(trial: Trial) -> Outcome:
    tool, owner = trial.tool, Owner(trial.owner.kind, trial.owner.id)
    checks.check_rules(tool)
    arguments, text = tool.bound(trial.arguments, owner), to_json(trial.result).decode()
    if tool.kind == "read":
        try:
            shown = guards.screened(tool, owner, arguments, text)
        except guards.Withheld as why:
            return Outcome(then="not_found", rule=str(why))
        return Outcome(then="shown", result=from_json(shown))
    write = Write(tool, arguments, owner, trial.language)
    findings = write.examine(facts_in(Attempt("ok", text)))
    verdicts = [write.against(allowance, findings, trial.drawn) for allowance in tool.allowances]
    verdict = reduce(Verdict.or_stricter, verdicts, findings.verdict)
    return Outcome(**verdict.model_dump(), summary=findings.words.summary)
