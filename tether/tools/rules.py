"""What a business says of a tool: who may see its result, and when a write may run."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, StrictInt

from tether.expressions.values import to_json
from tether.language.translations import Language
from tether.plumbing.shape import Shape

LONGEST_WINDOW_SECONDS = 366 * 24 * 3600

Expression = str
Path = Annotated[str, Field(min_length=1, max_length=200)]
Sentence = Annotated[str, Field(min_length=1, max_length=500)]
Amount = Annotated[
    Decimal, Field(ge=0, max_digits=15), PlainSerializer(to_json, int | float, when_used="json")
]
Message = Sentence | dict[Language, Sentence]


class Filter(Shape):
    path: str = Field(default="", max_length=200)  # Of the list. Empty if the result is the list.
    keep: Expression


class Lookup(Shape):
    tool: str = Field(max_length=64)
    arguments: dict[Path, Expression] = Field(default={}, max_length=20)


class Rule(Shape):
    when: Expression
    then: Literal["deny", "staff"]
    message: Message | None = None

    def __str__(self) -> str:
        return self.when


class Allowance(Shape):
    sum: Expression
    seconds: StrictInt = Field(gt=0, le=LONGEST_WINDOW_SECONDS)
    at_most: Amount
    then: Literal["deny", "staff"] = "staff"
    per: Literal["owner", "tenant"] = "owner"
    message: Message | None = None

    def __str__(self) -> str:
        return f"sum({self.sum}) > {self.at_most.normalize():f} in {self.seconds} s, per {self.per}"
