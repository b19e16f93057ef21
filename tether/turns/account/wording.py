"""What a turn has to say, gathered from its scratch and not yet committed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from models.contracts.turn import Outcome
from tether.actions.writes import Findings, Write
from tether.blocks import Block
from tether.claims.check import Unknown
from tether.knowledge.retrieval import Passage
from tether.llm.exchange import Reply
from tether.turns.loop.proposals import write_of
from tether.turns.loop.results import Called
from tether.turns.scratch import OpenTurn


@dataclass(frozen=True)
class Wording:
    outcome: Outcome
    blocks: Sequence[Block] = ()
    staged: Sequence[tuple[Write, Findings]] = ()
    passages: Sequence[Passage] = ()
    reply: Reply | None = None  # The model's last, when the words are the model's.
    unknown: Unknown = field(default_factory=Unknown)  # What they claim without grounds.
    pick: str | None = None  # The tool that a follow-up goes on with, when no model answered.
    found_nothing: bool = False  # Or nothing sure, and only offers choices.

    @property
    def is_an_answer(self) -> bool | None:
        """Whether a question got its answer. None if it was no question."""
        if self.outcome in ("greeting", "preference"):
            return None
        return self.outcome in ("answered", "direct", "action_decided") and not self.found_nothing


def staged_by(turn: OpenTurn, called: list[Called]) -> list[tuple[Write, Findings]]:
    staged = [each for each in called if each.result.status == "staged"]
    writes = [write_of(turn, turn.profile.tools[c.tool], c.result.arguments or {}) for c in staged]
    # A turn that began on a release without rules has no findings.
    return [(w, c.result.findings or w.examine()) for w, c in zip(writes, staged, strict=True)]
