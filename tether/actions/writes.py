"""A proposed write, and what its tool's rules find when they are set against the facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel

from tether.actions import notices
from tether.actions.summary import Summary, summarise
from tether.expressions.scope import Scope, Unevaluable
from tether.language.translations import said
from tether.tenancy.owners import Owner
from tether.tools import guards
from tether.tools.rules import Allowance, Rule
from tether.tools.tool import Tool

_STRICTNESS = ("owner", "staff", "deny")


class Verdict(BaseModel, frozen=True):
    then: Literal["owner", "staff", "deny"]
    rule: str | None = None  # What decided it, for staff.
    reason: str | None = None  # Why it is denied, for its owner.

    def or_stricter(self, other: "Verdict") -> "Verdict":
        return max(self, other, key=lambda verdict: _STRICTNESS.index(verdict.then))


class Findings(BaseModel, frozen=True):
    """All that is kept of the facts."""

    verdict: Verdict  # Of the rules, before any allowance.
    amounts: dict[str, Decimal] = {}  # By each allowance's `sum`.
    words: Summary


@dataclass(frozen=True)
class Write:
    tool: Tool
    arguments: dict[str, Any]
    owner: Owner
    language: str

    def examine(self, facts: object = None, hidden: Sequence[str] = ()) -> Findings:
        """`facts` is what the lookup found, or None. A guest's summary shows none of `hidden`."""
        tool, scope = self.tool, Scope(self.owner, arguments=self.arguments, facts=facts)
        hidden = () if self.owner.kind == "staff" else [*hidden, *tool.hide]
        shown = scope.including(facts=guards.without(facts, hidden)) if hidden else scope
        words = summarise(tool, self.arguments, shown, self.language)
        if tool.lookup and facts is None:
            reason = notices.NOT_FOUND.say(self.language)
            return Findings(verdict=Verdict(then="deny", rule="lookup", reason=reason), words=words)
        verdict, amounts = self._by_rules(scope), {}
        for allowance in tool.allowances:
            try:
                amounts[allowance.sum] = amount_of(allowance, scope)
            except Unevaluable:
                verdict = verdict.or_stricter(_in_doubt(allowance))
        return Findings(verdict=verdict, amounts=amounts, words=words)

    def against(self, allowance: Allowance, findings: Findings, drawn: Decimal) -> Verdict:
        amount = findings.amounts.get(allowance.sum)
        is_past = amount is not None and drawn + amount > allowance.at_most
        return self._verdict_of(allowance) if is_past else Verdict(then="owner")

    def _verdict_of(self, rule: Rule | Allowance) -> Verdict:
        reason = said(rule.message or "", self.language) or notices.NOT_ALLOWED.say(self.language)
        return Verdict(
            then=rule.then, rule=str(rule), reason=reason if rule.then == "deny" else None
        )

    def _by_rules(self, scope: Scope) -> Verdict:
        standing = Verdict(then=self.tool.approval)
        for rule in self.tool.rules:
            try:
                if scope.holds(rule.when):
                    return self._verdict_of(rule)
            except Unevaluable:  # It has not held, so a later rule may still deny.
                standing = standing.or_stricter(_in_doubt(rule))
        return standing


def amount_of(allowance: Allowance, scope: Scope) -> Decimal:
    if (amount := scope.amount(allowance.sum)) < 0:  # It would add to what is left.
        raise Unevaluable("it is negative")
    return amount


def _in_doubt(rule: Rule | Allowance) -> Verdict:
    return Verdict(then="staff", rule=f"{rule} (could not be evaluated)")
