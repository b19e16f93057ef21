"""What a typed answer decides about the actions just shown. A yes moves money: doubt is no yes."""

from collections.abc import Sequence

from pydantic import BaseModel

from tether.actions.consent_reading import CANCELS, Proposal, Token, read, verbs_of
from tether.actions.consent_words import ADDS, CORRECTS, Kind
from tether.language.phrases import lowered

__all__ = ["Decision", "Proposal", "adds", "corrects", "decide"]

MAX_CHARACTERS = 200

_IDLE = {Kind.FILLER, Kind.PAUSE, Kind.JUST}
_REFUSING = {Kind.NO, Kind.NOT, Kind.KEEP}
_URGING = {Kind.YES, Kind.VERB, Kind.WISH}


class Decision(BaseModel, frozen=True):
    """Indexes from 0. With both empty, Tether asks again."""

    approved: list[int] = []
    declined: list[int] = []


def decide(text: str, proposals: Sequence[Proposal]) -> Decision | None:
    """None if the message is not a decision, and so is the model's to answer."""
    if not proposals or len(text) > MAX_CHARACTERS:
        return None
    tokens = read(text.replace("…", "..."), proposals)
    if tokens is None:
        return None
    everyone = set(range(len(proposals)))
    kinds = {token.kind for token in tokens} - _IDLE
    if not kinds:
        return None
    if _is_bare_stop(tokens):
        if any(verbs_of(proposal.tool) & CANCELS for proposal in proposals):
            is_plain = not any(token.owners for token in tokens) and Kind.NO in kinds
            return Decision(declined=sorted(everyone) if is_plain else [])
        return Decision(declined=sorted(everyone))

    tokens = [t._replace(kind=Kind.VERB) if t.kind is Kind.STOP else t for t in tokens]
    if any(token.kind is Kind.VERB and not token.owners for token in tokens):
        return None
    if kinds & _REFUSING:
        return _refusal(tokens, everyone)
    if kinds & {Kind.VAGUE, Kind.WAIT} or ".." in text or "…" in text:  # Trailing off hesitates.
        return Decision()
    return _approval(tokens, everyone)


def corrects(text: str) -> bool:
    """Whether the message takes back or changes what was just asked."""
    return bool(CORRECTS.search(_opening(text)))


def adds(text: str) -> bool:
    """Whether the message asks for something as well as what was just asked."""
    return bool(ADDS.search(_opening(text)))


def _opening(text: str) -> str:
    return " ".join(lowered(text[: 5 * MAX_CHARACTERS]).split())


def _is_bare_stop(tokens: list[Token]) -> bool:
    """ "Cancel it" is not bare: it may speak of the order rather than of the proposal."""
    kinds = {token.kind for token in tokens if token.text not in ("please", "thanks")}
    return Kind.STOP in kinds and kinds <= {Kind.STOP, Kind.NO, Kind.PAUSE, Kind.EMPHASIS}


def _refusal(tokens: list[Token], everyone: set[int]) -> Decision | None:
    is_negated = False
    for token in tokens:
        # "No, do it" and "don't, cancel it" urge, and "don't wait" does too.
        if token.kind in (_URGING if not is_negated else {Kind.KEEP, Kind.WAIT, Kind.BOTH}):
            return None
        is_negated = token.kind is Kind.NOT or (is_negated and token.kind is not Kind.PAUSE)
    kinds = {token.kind for token in tokens}
    if Kind.VAGUE in kinds:
        return Decision()
    if kinds & {Kind.ONLY, Kind.VALUE}:
        return None
    # "No, the second" puts another in its place, where "keep the second" declines it.
    if kinds & {Kind.POSITION, Kind.ID} and not kinds & {Kind.VERB, Kind.KEEP}:
        return None
    chosen = _chosen(tokens, everyone)
    if chosen is None or (Kind.KEEP in kinds and len(everyone) > 1 and chosen):
        return None
    return Decision(declined=sorted(chosen or _owning_the_verbs(tokens, everyone)))


def _approval(tokens: list[Token], everyone: set[int]) -> Decision | None:
    kinds = {token.kind for token in tokens}
    chosen = _chosen(tokens, everyone)
    if chosen is None:
        return Decision() if kinds <= {Kind.POSITION, *_IDLE} else None
    if len(everyone) > 1:
        is_exclusive = chosen and kinds & {Kind.ONLY, Kind.JUST}
        return Decision(
            approved=sorted(chosen), declined=sorted(everyone - chosen) if is_exclusive else []
        )
    # Of one proposal, "all" asks for more and "only" for less.
    if kinds & {Kind.ALL, Kind.BOTH, Kind.ONLY} or {Kind.POSITION, Kind.VERB} <= kinds:
        return None
    agrees = kinds & {Kind.YES, Kind.POSITION} or {Kind.EMPHASIS, Kind.VERB} <= kinds
    return Decision(approved=[0] if agrees else [])


def _chosen(tokens: list[Token], everyone: set[int]) -> set[int] | None:
    """The proposals that are singled out, or None if the words do not agree on them."""
    kinds = {token.kind for token in tokens}
    chosen: set[int] = set()
    for before, token in zip([Token(Kind.PAUSE, ""), *tokens], tokens, strict=False):
        if token.kind is Kind.POSITION:
            # "Order 2" is an id, "the last 2" a count, and "do it first" a time.
            is_other = before.kind is Kind.NOUN or before.text.endswith("it")
            is_count = before.kind is Kind.POSITION and not before.text.isdigit()
            if len(token.owners) != 1 or is_other or is_count:
                return None
            chosen |= token.owners
    fitting = _owning_the_verbs(tokens, everyone)
    if not chosen:
        named = [token.owners & fitting for token in tokens if token.kind is Kind.ID]
        chosen = set().union(*(owners for owners in named if len(owners) == 1))
    if kinds & {Kind.ALL, Kind.BOTH}:
        if chosen not in (set(), everyone) or (Kind.BOTH in kinds and everyone != {0, 1}):
            return None
        chosen = everyone
    if chosen and any(token.owners and token.owners.isdisjoint(chosen) for token in tokens):
        return None
    return chosen if chosen <= fitting else None


def _owning_the_verbs(tokens: list[Token], everyone: set[int]) -> set[int]:
    return everyone.intersection(*(token.owners for token in tokens if token.kind is Kind.VERB))
