"""Parsing an expression, and finding its faults before it is saved."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from celpy.celparser import CELParseError, CELParser
from lark import Token, Tree

from tether.expressions.values import FUNCTIONS

LONGEST = 1_000
DEEPEST = 64
MACROS = ("all", "exists", "exists_one", "filter", "map")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

# With one child these do nothing, and skipping them makes evaluation several times faster.
_PASSING = {"expr", "conditionalor", "conditionaland", "relation", "addition", "multiplication"}
_PASSING |= {"unary", "member"}

Node = Tree[Any]


class Fault(ValueError):
    def __init__(self, why: str, position: int) -> None:
        super().__init__(f"at character {position + 1}, {why}")
        self.why = why
        self.position = position


@lru_cache(4_096)
def parse(text: str) -> Node:
    if len(text) > LONGEST:
        raise Fault(f"it passes the limit of {LONGEST:,} characters", LONGEST)
    try:
        tree = CELParser().parse(text)
    except CELParseError as error:
        lines = text.split("\n")[: (error.line or 1) - 1]
        position = sum(len(line) + 1 for line in lines) + (error.column or 1) - 1
        rest = text[position : position + 20]
        raise Fault(f"it cannot be read: `{rest}`" if rest else "it is empty", position) from None
    for node in tree.iter_subtrees():  # Children come first.
        node.children = [_shortened(child) for child in node.children]
    return tree


def _shortened(child: Any) -> Any:
    match child:
        case Tree(data="primary", children=[Tree(data="ident" | "literal") as only]):
            return only
        case Tree(children=[only]) if child.data in _PASSING:
            return only
    return child


def check(text: str, variables: Collection[str]) -> None:
    for fault in _faults(parse(text), variables, DEEPEST):
        raise fault


def check_template(text: str, variables: Collection[str]) -> None:
    for placeholder in PLACEHOLDER.finditer(text):
        try:
            check(placeholder[1], variables)
        except Fault as fault:
            raise Fault(fault.why, placeholder.start(1) + fault.position) from None
    if stray := re.search("[{}]", PLACEHOLDER.sub(lambda each: " " * len(each[0]), text)):
        raise Fault("a brace has no partner", stray.start())


def _faults(node: Node, variables: Collection[str], depth: int) -> Iterator[Fault]:
    def at(token: Token, why: str) -> Fault:
        return Fault(why, token.start_pos or 0)

    inner = [child for child in node.children if isinstance(child, Tree)]
    match node.data, node.children:
        case _ if not depth:
            yield Fault(f"it is nested more than {DEEPEST} deep", 0)
        case "ident", [Token() as name] if name not in variables:
            yield at(name, f"`{name}` is not known here. Use {', '.join(variables)}")
        case "member_dot_arg", [target, Token() as name, *given] if name in MACROS:
            match given[0].children if given else []:
                case [Tree(data="ident", children=[each]), body]:
                    yield from _faults(target, variables, depth - 1)
                    yield from _faults(body, [*variables, str(each)], depth - 1)
                case _:
                    yield at(name, f"it should read `{name}(each, expression)`")
            return
        case ("member_dot_arg", [_, Token() as name, *_]) | ("ident_arg", [Token() as name, *_]):
            if name not in FUNCTIONS and name != "has":
                yield at(name, f"there is no function `{name}`")
        case "member_object" | "dot_ident" | "dot_ident_arg", _:
            yield Fault("this form is not supported", node.meta.start_pos)
    for child in inner:
        yield from _faults(child, variables, depth - 1)
