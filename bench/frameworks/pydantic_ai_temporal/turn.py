from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from pydantic_ai.durable_exec.temporal import AgentEventStream, PydanticAIWorkflow

    from bench.frameworks.pydantic_ai_temporal.agent import agent, streaming_agent


@workflow.defn
class Turn(PydanticAIWorkflow):
    __pydantic_ai_agents__ = [agent]

    @workflow.run
    async def run(self, prompt: str) -> str:
        return (await agent.run(prompt)).output


@workflow.defn
class StreamedTurn(PydanticAIWorkflow):
    __pydantic_ai_agents__ = [streaming_agent]

    def __init__(self) -> None:
        self._events = AgentEventStream()

    @workflow.run
    async def run(self, prompt: str) -> str:
        async with self._events:
            return (await streaming_agent.run(prompt)).output
