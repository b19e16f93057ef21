from dataclasses import dataclass

from temporalio import activity

from models.contracts.turn import TurnRef
from tether.turns.ground import Grounder
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import GROUNDING, UNDERSTANDING, OpenTurns


@dataclass(frozen=True)
class GroundStep:
    turns: OpenTurns
    grounder: Grounder

    @activity.defn
    async def ground(self, ref: TurnRef) -> None:
        turn = await self.turns.load(ref, [UNDERSTANDING, GROUNDING])
        if GROUNDING not in turn.scratch:
            grounding = await self.grounder.ground(turn, turn.need(UNDERSTANDING, Understanding))
            await self.turns.keep(turn, GROUNDING, grounding)
