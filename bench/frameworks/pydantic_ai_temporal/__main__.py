from pydantic_ai import PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta
from pydantic_ai.durable_exec.temporal import PydanticAIPlugin, stream_agent_events
from temporalio.client import Client, WorkflowHandle

from bench.frameworks import front, on_temporal, tuning
from bench.frameworks.pydantic_ai_temporal.agent import TOPIC
from bench.frameworks.pydantic_ai_temporal.turn import StreamedTurn, Turn


async def follow(temporal: Client, turn: WorkflowHandle, draft: front.Draft) -> str:
    events = stream_agent_events(temporal, turn, TOPIC, poll_cooldown=tuning.TEXT_BATCH)
    async for event in events:
        if isinstance(event, PartStartEvent) and event.index == 0:
            draft.reset()
        match event:
            case PartStartEvent(part=TextPart(content=text)):
                draft.write(text)
            case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                draft.write(text)
    return events.result.output if events.result else await turn.result()


# The plugin's own payload converter already builds each validator once.
tuning.run(
    on_temporal.serve(PydanticAIPlugin(), turn=Turn, streamed_turn=StreamedTurn, follow=follow)
)
