"""Route, gate and ground as the one activity that turns begun on release 0.1.0 ask for."""

from dataclasses import dataclass

from temporalio import activity

from activities.gate import GateStep
from activities.ground import GroundStep
from activities.route import RouteStep
from models.contracts.turn import Gated, Routing, TurnRef


@dataclass(frozen=True)
class PrepareStep:
    route: RouteStep
    gate: GateStep
    ground: GroundStep

    @activity.defn
    async def prepare(self, ref: TurnRef) -> Gated | None:
        """None while the turn must wait for the conversation's other messages."""
        if (await self.route.route(Routing(**vars(ref)))).wait_seconds:
            return None
        gated = await self.gate.gate(ref)
        if not gated.verdict.stop:
            await self.ground.ground(ref)
        return gated
