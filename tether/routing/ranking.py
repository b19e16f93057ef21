"""The tools and domains of a catalog, in the order in which they answer one message."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from itertools import chain, islice

from tether.routing.match import CLEAR, Match
from tether.routing.vocabulary import Vocabulary

# A domain with weak evidence is still listed if it scores this share of the best one.
_RUNNER_UP = 0.5
# What the conversation's domain gains, enough to settle a tie.
_CONTINUITY = 1.3
_LEADERS = 20


class Ranking:
    def __init__(self, match: Match, vocabulary: Vocabulary, earlier: Sequence[str] = ()) -> None:
        """`earlier` are the domains that the conversation was about."""
        self._match = match
        self._domain_of = vocabulary.domain_of
        self._earlier = earlier
        by_tool = match.tools.get
        by_domain = ({**match.domains} | {d: match.domains.get(d, 0) + CLEAR for d in earlier}).get
        scores = {
            name: by_tool(name, 0) + by_domain(domain, 0)
            for name, domain in self._domain_of.items()
        }
        # The sort is stable, so tools that match nothing follow in the catalog's order.
        self._order = sorted(scores, key=scores.__getitem__, reverse=True)

    def tools(self, eligible: AbstractSet[str], limit: int, first: Sequence[str] = ()) -> list[str]:
        offered = (name for name in chain(first, self._order) if name in eligible)
        return list(dict.fromkeys(islice(offered, limit + len(first))))[:limit]

    def domains(self, first: Sequence[str] = ()) -> list[str]:
        """Those of the `first` tools, then the others that the message matched."""
        evidence = self._match.domains
        best_tool = {
            self._domain_of[name]: self._match.tools.get(name, 0)
            for name in reversed(self._order[:_LEADERS])
        }
        scores = {
            domain: (score + best_tool.get(domain, 0) / 4) * self._continuity(domain)
            for domain, score in evidence.items()
        }
        floor = _RUNNER_UP * max(scores.values(), default=0)
        listed = [
            domain for domain in scores if evidence[domain] >= CLEAR or scores[domain] >= floor
        ]
        listed.sort(key=lambda domain: (-scores[domain], domain))
        return list(dict.fromkeys([*(self._domain_of[name] for name in first), *listed]))

    def contenders(self) -> dict[str, float]:
        """The best tools of the clearly matched domains, eligible or not, with their scores."""
        match = self._match
        # A keyword stands for its whole domain, so its tools compete on the other words.
        return {
            name: (match.tools.get(name, 0) + (domain in match.keyworded))
            * self._continuity(domain)
            for name in self._order[:_LEADERS]
            if match.domains.get(domain := self._domain_of[name], 0) >= CLEAR
        }

    def _continuity(self, domain: str) -> float:
        return _CONTINUITY if domain in self._earlier else 1
