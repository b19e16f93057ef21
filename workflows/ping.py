"""Proves that a worker is alive. Temporal's own list of pollers keeps a dead one for minutes."""

from temporalio import workflow


@workflow.defn(name="ping")
class PingWorkflow:
    @workflow.run
    async def run(self) -> None:
        pass
