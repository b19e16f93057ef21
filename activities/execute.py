from dataclasses import dataclass

from temporalio import activity

from models.contracts.action import ActionRef
from models.contracts.turn import TurnRef
from tether.actions.execution import execute
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.plumbing.tasks import Detached
from tether.tools.dispatch import Dispatcher
from tether.turns import continuation


@dataclass(frozen=True)
class ExecuteStep:
    db: Database
    dispatcher: Dispatcher
    detached: Detached
    settings: Settings

    @activity.defn
    async def execute_action(self, ref: ActionRef) -> str:
        """The host's answer is recorded even if Temporal has given this attempt up meanwhile."""
        timeout = self.settings.tool_timeout_seconds
        return await self.detached.run(execute(self.db, self.dispatcher, ref, timeout))

    @activity.defn
    async def continue_turn(self, ref: ActionRef) -> TurnRef | None:
        async with self.db.tenant(ref.tenant_id) as tx:
            return await continuation.open_if_due(tx, ref)
