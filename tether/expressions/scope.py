"""Evaluating expressions over some variables, within a bounded amount of work."""

from collections.abc import Callable, Mapping
from copy import copy
from decimal import Decimal
from typing import Any, Self, TypeVar

from celpy.celtypes import BoolType, MapType, TimestampType
from celpy.evaluation import Activation, CELEvalError, Evaluator
from lark import Tree

from models.tables.base import now
from tether.expressions import values
from tether.expressions.syntax import Node, parse
from tether.tenancy.owners import Owner

T = TypeVar("T")

STEPS = 100_000  # For all that is evaluated in one scope: a value, or 100 characters, is one.
_SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "in": "in"}
_FUNCTIONS = Activation(functions=values.FUNCTIONS)


class Unevaluable(Exception):
    """A field is missing, a value is of the wrong kind, or the work is too much."""


class Scope:
    def __init__(self, owner: Owner, **variables: object) -> None:
        self._variables = {
            "owner": MapType({"kind": owner.kind, "id": values.Id(owner.id)}),
            "now": TimestampType(now()),
            **values.from_json(variables),
        }
        self._budget = _Budget()

    def including(self, **variables: object) -> Self:
        """With more variables, and the same budget."""
        wider = copy(self)
        wider._variables = {**self._variables, **values.from_json(variables)}
        return wider

    @property
    def is_exhausted(self) -> bool:
        return self._budget.left < 0

    def holds(self, expression: str) -> bool:
        return self._evaluate(expression, _truth)

    def amount(self, expression: str) -> Decimal:
        return self._evaluate(expression, values.number)

    def json(self, expression: str) -> Any:
        return self._evaluate(expression, values.to_json)

    def texts(self, expression: str) -> list[str]:
        """The value as text, or each of its items if it is a list."""
        return self._evaluate(expression, _texts)

    def _evaluate(self, expression: str, read: Callable[[Any], T]) -> T:
        try:
            value = _Evaluator(parse(expression), self._variables, self._budget).evaluate()
            self._budget.spend_on(value)
            return read(value)
        except Exception as error:  # The library lets many kinds out, and each must fail closed.
            raise Unevaluable(str(error.args[0]) if error.args else "it fails") from None


def _truth(value: object) -> bool:
    if not isinstance(value, BoolType):
        raise TypeError("it is neither true nor false")
    return bool(value)


def _texts(value: object) -> list[str]:
    return [values.written(each) for each in (value if isinstance(value, list) else [value])]


class _Budget:
    left = STEPS

    def spend_on(self, value: object) -> None:
        self.left -= 1 + len(value) // 100 if isinstance(value, (str, bytes)) else 1
        if self.left < 0:
            raise Unevaluable(f"it takes more than {STEPS:,} steps")
        if isinstance(value, (list, dict)):
            for part in value.values() if isinstance(value, dict) else value:
                self.spend_on(part)


class _Evaluator(Evaluator):
    """Pays for every operand by its size, and keeps errors short.

    The library's errors quote their operands, other errors among them, and so can double in size
    with each `||`.
    """

    def __init__(self, tree: Node, variables: Mapping[str, Any], budget: _Budget) -> None:
        super().__init__(tree, _FUNCTIONS)
        self._variables = variables
        self._budget = budget

    def sub_evaluator(self, ast: Node) -> "_Evaluator":
        return _Evaluator(ast, self._variables, self._budget)

    def set_activation(self, values: Any) -> Self:
        self._budget.spend_on(None)
        self._variables = {**self._variables, **values}
        return self

    def visit(self, tree: Node) -> Any:
        return getattr(self, tree.data)(tree)

    def visit_children(self, tree: Node) -> list[Any]:
        operands = []
        for child in tree.children:
            value = self.visit(child) if isinstance(child, Tree) else child
            self._budget.spend_on(value)
            operands.append(CELEvalError(value.args[0]) if type(value) is CELEvalError else value)
        return operands

    def ident(self, tree: Node) -> Any:
        return self._variables[str(tree.children[0])]

    def relation(self, tree: Node) -> Any:
        """The library's own spends most of its time on hashing type annotations."""
        [left], right = self.visit_children(tree)
        sign = _SIGNS[tree.children[0].data.removeprefix("relation_")]
        return values.FUNCTIONS[f"_{sign}_"](left, right)

    def member_dot(self, tree: Node) -> Any:
        whole, name = self.visit(tree.children[0]), str(tree.children[1])
        self._budget.spend_on(name)
        if isinstance(whole, dict) and name in whole:
            return whole[name]
        return whole if isinstance(whole, CELEvalError) else CELEvalError(f"there is no `{name}`")

    def member_dot_arg(self, tree: Node) -> Any:
        if tree.children[1] not in ("all", "exists"):
            return super().member_dot_arg(tree)
        if not isinstance(items := self.visit(tree.children[0]), list | dict):
            return items if isinstance(items, CELEvalError) else CELEvalError("it needs a list")
        deciding = tree.children[1] == "exists"
        outcome: Any = BoolType(not deciding)
        for verdict in map(self.build_ss_macro_eval(tree), items):
            if not isinstance(verdict, BoolType):
                outcome = verdict if isinstance(verdict, CELEvalError) else CELEvalError("no truth")
            elif verdict == deciding:
                return verdict
        return outcome
