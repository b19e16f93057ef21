"""What a server's 400s have taught about its models, which no setting could know beforehand."""

import re

from tether.llm.failures import fields_of
from tether.llm.wire import Json

FEWEST_OUTPUT_TOKENS = 1_000
_CEILINGS = ("max_output_tokens", "max_completion_tokens", "max_tokens")
_CEILING_TOO_HIGH = re.compile(r"supports at most \d+|maximum allowed number of output tokens")
_CANNOT_REASON = re.compile(r"encrypted content is not supported")


class Concessions:
    def __init__(self) -> None:
        self._ceilings: dict[str, int] = {}
        self._not_reasoning: set[str] = set()

    def apply(self, body: Json) -> Json:
        model = body["model"]
        if most := self._ceilings.get(model):
            body = body | {key: min(body[key], most) for key in _CEILINGS if key in body}
        if model in self._not_reasoning:
            body = {key: value for key, value in body.items() if key != "include"}
        return body

    def learn(self, sent: Json, error: object) -> bool:
        """Whether the request would now be sent otherwise. A 400 is not billed."""
        fields, model = fields_of(error), sent["model"]
        message = str(fields.get("message")).lower()
        half = next(sent[key] for key in _CEILINGS if key in sent) // 2
        if _CEILING_TOO_HIGH.search(message) and half >= FEWEST_OUTPUT_TOKENS:
            self._ceilings[model] = half
        elif str(fields.get("param")).startswith("include") or _CANNOT_REASON.match(message):
            self._not_reasoning.add(model)
        return self.apply(sent) != sent
