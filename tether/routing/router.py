"""Decides, without a model, what a message is about and which tools it may need."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet

from tether.language.words import terms
from tether.routing.route import Route
from tether.tools.tool import Tool


class Router:
    def __init__(self, tools: Sequence[Tool], lexicon: Mapping[str, Sequence[str]]) -> None:
        self._tools = [
            (t, set(terms(" ".join([t.name, t.domain, t.description, *lexicon.get(t.domain, ())]))))
            for t in tools
        ]

    def route(
        self,
        text: str,
        *,
        language: str | None,
        eligible: AbstractSet[str],
        previous: Route | None,
        limit: int,
    ) -> Route:
        said = set(terms(text, language))
        domains = list(dict.fromkeys(tool.domain for tool, known in self._tools if said & known))
        if not domains:
            return Route(intent="out_of_scope")
        tools = self.rank(text, language=language, eligible=eligible, limit=limit)
        return Route(intent="question", domains=domains, tools=tools)

    def rank(
        self, text: str, *, language: str | None, eligible: AbstractSet[str], limit: int
    ) -> list[str]:
        said = set(terms(text, language))
        ranked = sorted(self._tools, key=lambda entry: -len(said & entry[1]))
        return [tool.name for tool, _ in ranked if tool.name in eligible][:limit]
