from contextlib import suppress

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from agents import Runner, TResponseInputItem
    from temporalio.contrib.workflow_streams import WorkflowStream

    from bench.frameworks.openai_agents_temporal.agent import agent

EVENTS, ANSWER = "events", "answer"  # The stream's topics.
ACKNOWLEDGE_SECONDS = 30


def as_input(prompt: str) -> list[TResponseInputItem]:
    """With these versions, a plain string does not survive the way to the model's activity."""
    return [{"role": "user", "content": [{"type": "input_text", "text": prompt}]}]


@workflow.defn
class Turn:
    @workflow.run
    async def run(self, prompt: str) -> str:
        return (await Runner.run(agent, as_input(prompt))).final_output


@workflow.defn
class StreamedTurn:
    def __init__(self) -> None:
        self._stream = WorkflowStream()
        self._acknowledged = False

    @workflow.run
    async def run(self, prompt: str) -> str:
        result = Runner.run_streamed(agent, as_input(prompt))
        async for _ in result.stream_events():
            pass
        self._stream.topic(ANSWER).publish(result.final_output)
        # Reading the end of a finished workflow's stream would replay its whole history.
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: self._acknowledged, timeout=ACKNOWLEDGE_SECONDS)
        return result.final_output

    @workflow.signal
    def acknowledge(self) -> None:
        self._acknowledged = True
