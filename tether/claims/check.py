"""What an answer claims that its model was never given."""

from collections.abc import Callable

from pydantic import BaseModel

from tether.claims import identifiers, links, sums

MOST_CHECKED = 100  # Of each kind, which bounds the work for a very long answer.


class Unknown(BaseModel, frozen=True):
    links: list[str] = []
    ids: list[str] = []
    sums: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.links or self.ids or self.sums)


def check(answer: str, gather: Callable[[], str]) -> Unknown:
    """`gather` gives all that the model was given. It is called only if there is a claim."""
    prose = links.without_any(answer)
    addresses, ids, amounts = links.find(answer), identifiers.find(prose), sums.find(prose)
    if not (addresses or ids or amounts):
        return Unknown()
    given = gather()
    return Unknown(
        links=addresses and links.unknown(addresses[:MOST_CHECKED], given),
        ids=ids and identifiers.unknown(ids[:MOST_CHECKED], given),
        sums=amounts and sums.unknown(amounts, given),
    )
