import os
from contextlib import suppress

from agents import OpenAIProvider
from temporalio.client import Client, WorkflowHandle
from temporalio.contrib.workflow_streams import WorkflowStreamClient
from temporalio.converter import CompositePayloadConverter, DataConverter
from temporalio.openai_agents import (
    ModelActivityParameters,
    OpenAIAgentsPlugin,
    OpenAIPayloadConverter,
)
from temporalio.service import RPCError

from bench.frameworks import front, on_temporal, shop, tuning
from bench.frameworks.openai_agents_temporal.agent import ACTIVITIES
from bench.frameworks.openai_agents_temporal.turn import ANSWER, EVENTS, StreamedTurn, Turn


class Payloads(OpenAIPayloadConverter):
    """Each workflow gets its own. They share their parts, so a type's validator is built once."""

    _shared = OpenAIPayloadConverter().converters.values()

    def __init__(self) -> None:
        CompositePayloadConverter.__init__(self, *self._shared)


async def follow(temporal: Client, turn: WorkflowHandle, draft: front.Draft) -> str:
    stream = WorkflowStreamClient.create(temporal, turn.id)
    async for item in stream.subscribe(poll_cooldown=tuning.TEXT_BATCH):
        if item.topic == ANSWER:
            with suppress(RPCError):  # The workflow may have stopped waiting for this.
                await turn.signal(StreamedTurn.acknowledge)
            return item.data
        if item.data["type"] == "response.created":
            draft.reset()
        elif item.data["type"] == "response.output_text.delta":
            draft.write(item.data["delta"])
    return await turn.result()


os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"  # Traces are for uploading to OpenAI.
plugin = OpenAIAgentsPlugin(
    model_params=ModelActivityParameters(
        start_to_close_timeout=tuning.MODEL_TIMEOUT,
        heartbeat_timeout=tuning.MODEL_HEARTBEAT_TIMEOUT["openai_agents"],
        retry_policy=tuning.RETRIES,
        streaming_topic=EVENTS,
        streaming_batch_interval=tuning.TEXT_BATCH,
    ),
    model_provider=OpenAIProvider(openai_client=shop.provider),
    add_temporal_spans=False,
)
# The plugin would refuse this converter from the client, which hands it over in a wrapper.
plugin.data_converter = DataConverter(payload_converter_class=Payloads)
tuning.run(
    on_temporal.serve(
        plugin, turn=Turn, streamed_turn=StreamedTurn, follow=follow, activities=ACTIVITIES
    )
)
