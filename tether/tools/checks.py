"""The faults of a tool's guard, rules and summary, found when it is saved."""

import re
from collections.abc import Iterator, Sequence

from tether.expressions import syntax
from tether.plumbing.errors import Invalid, TooLarge
from tether.tools.tool import Tool

MOST_CHARACTERS = 500_000  # Of a whole catalog's expressions, which are parsed as it is saved.
ONLY_FOR = {"read": ("guard", "filter"), "write": ("lookup", "rules", "allowances", "summary")}
ALWAYS = ("arguments", "owner", "now")


def check_rules(tool: Tool) -> None:
    for kind, fields in ONLY_FOR.items():
        for field in fields:
            if tool.kind != kind and getattr(tool, field):
                message = f"Tool `{tool.name}`: only a {kind} has `{field}`."
                raise Invalid("invalid_tool", message, field=field)
    for field, text, variables in _expressions(tool):
        check = syntax.check_template if field.startswith("summary") else syntax.check
        try:
            check(text, variables)
        except syntax.Fault as fault:
            message = f"Tool `{tool.name}`, `{field}`: {fault}."
            raise Invalid(
                "invalid_expression", message, field=field, position=fault.position + 1
            ) from None


def check_together(tools: Sequence[Tool]) -> None:
    reads = {tool.name for tool in tools if tool.kind == "read"}
    for tool in tools:
        if tool.lookup and tool.lookup.tool not in reads:
            message = (
                f"Tool `{tool.name}`, `lookup.tool`: the catalog needs a read named"
                f" `{tool.lookup.tool}`."
            )
            raise Invalid("invalid_lookup", message, field="lookup.tool")
    if sum(len(text) for tool in tools for _, text, _ in _expressions(tool)) > MOST_CHARACTERS:
        message = f"A catalog's expressions hold at most {MOST_CHARACTERS:,} characters together."
        raise TooLarge("too_many_rules", message)


def unknown_arguments(tool: Tool) -> list[str]:
    """Those that an expression names and the schema does not: most likely a slip."""
    texts = " ".join(text for _, text, _ in _expressions(tool))
    named = set(re.findall(r"\barguments\.(\w+)\b(?!\()", texts))
    return sorted(named - tool.parameters.get("properties", {}).keys())


def _expressions(tool: Tool) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Each with its field, and the variables that it may use."""
    if tool.guard is not None:
        yield "guard", tool.guard, (*ALWAYS, "result")
    if tool.filter:
        yield "filter.keep", tool.filter.keep, (*ALWAYS, "item")
    for name, text in tool.lookup.arguments.items() if tool.lookup else ():
        yield f"lookup.arguments.{name}", text, ALWAYS
    variables = (*ALWAYS, "facts") if tool.lookup else ALWAYS
    for place, rule in enumerate(tool.rules):
        yield f"rules.{place}.when", rule.when, variables
    for place, allowance in enumerate(tool.allowances):
        yield f"allowances.{place}.sum", allowance.sum, variables
    for language, template in tool.summary.items():
        yield f"summary.{language}", template, variables
