from temporalio import activity

from activities.base import Activities
from models.contracts.action import ActionRef
from tether.actions.execution import execute


class ExecuteStep(Activities):
    @activity.defn(name="execute_action")
    async def execute_action(self, ref: ActionRef) -> str:
        return await execute(self.services, ref)
