"""What an eval file may say. Every value in it arrives as text, as it was typed."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    StringConstraints,
    model_validator,
)

from cli.speaker import Speaker
from models.contracts.turn import Outcome
from tether.routing.route import Intent


def _one_or_many(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _pattern(value: object) -> re.Pattern[str]:
    try:
        return re.compile(str(value), re.IGNORECASE)
    except (re.error, OverflowError) as error:
        raise ValueError(f"this is not a regular expression ({error})") from None


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(_one_or_many)]
Outcomes = Annotated[
    list[Annotated[Outcome, BeforeValidator(_lower)]], BeforeValidator(_one_or_many)
]
Who = Annotated[Speaker, PlainValidator(lambda value: Speaker.parse(str(value)))]


class Part(BaseModel, extra="forbid", frozen=True):
    pass


class Call(Part):
    """Written as `name`, or as `name: {argument: value}`."""

    name: Text
    arguments: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, value: object) -> object:
        if isinstance(value, str):
            return {"name": value, "arguments": {}}
        if isinstance(value, dict) and len(value) == 1:
            ((name, arguments),) = value.items()
            if isinstance(arguments, dict):
                return {"name": name, "arguments": arguments}
        raise ValueError("write a tool's name, or `name: {argument: value}`")


Calls = Annotated[list[Call], BeforeValidator(_one_or_many)]


class Routing(Part):
    """What can be expected of any message."""

    intent: Annotated[Intent, BeforeValidator(_lower)] | None = None
    language: Text | None = None
    reply_language: Text | None = None
    domains: Texts | None = None
    offers: Texts | None = None


class Expectation(Routing):
    outcome: Outcomes | None = None
    tools: Calls | None = None
    not_tools: Texts = []
    actions: Calls | None = None
    approved: Calls | None = None
    withdrawn: Calls | None = None
    pending: Calls | None = None
    handoff: bool | None = None
    sources: Texts | None = None
    contains: Texts = []
    not_contains: Texts = []
    matches: Annotated[re.Pattern[str], PlainValidator(_pattern)] | None = None


class Turn(Part):
    say: Text
    expect: Expectation = Expectation()


class Case(Part):
    name: Text | None = None
    speaker: Who | None = Field(default=None, alias="as")
    mode: Annotated[Literal["standard", "deep"], BeforeValidator(_lower)] = "standard"
    route: Text | None = None
    say: Text | None = None
    expect: Expectation = Expectation()
    turns: list[Turn] = []

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        expected = self.expect.model_fields_set
        if [bool(self.route), bool(self.say), bool(self.turns)].count(True) != 1:
            raise ValueError("a case has one of `say`, `turns` and `route`")
        if self.turns and expected:
            raise ValueError("`expect` belongs inside one of the `turns`")
        if all(turn.expect == Expectation() for turn in self.steps):
            raise ValueError("this case expects nothing, so it could never fail; add `expect`")
        if self.route and (others := expected - Routing.model_fields.keys()):
            raise ValueError(f"a `route` case has no answer to check `{min(others)}` on; use `say`")
        if self.route and self.model_fields_set & {"speaker", "mode"}:
            raise ValueError("a `route` case takes no `as` or `mode`; use `say`")
        return self

    @property
    def steps(self) -> list[Turn]:
        return self.turns or [Turn(say=self.say or self.route or "", expect=self.expect)]

    @property
    def title(self) -> str:
        return self.name or self.steps[0].say


class Suite(Part):
    speaker: Who | None = Field(default=None, alias="as")
    cases: list[Case] = Field(min_length=1)
