from pydantic_ai import Agent
from pydantic_ai.durable_exec.temporal import TemporalDurability, WorkflowStreamTopic
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from bench.frameworks import shop, tuning

TOPIC = WorkflowStreamTopic("events", batch_interval=tuning.TEXT_BATCH)


def _agent(name: str, topic: WorkflowStreamTopic | None) -> Agent:
    durability = TemporalDurability(
        event_stream_topic=topic,
        activity_config={
            "start_to_close_timeout": tuning.TOOL_TIMEOUT,
            "retry_policy": tuning.RETRIES,
        },
        model_activity_config={
            "start_to_close_timeout": tuning.MODEL_TIMEOUT,
            "heartbeat_timeout": tuning.MODEL_HEARTBEAT_TIMEOUT["pydantic_ai"],
        },
    )
    return Agent(
        OpenAIResponsesModel(shop.MODEL, provider=OpenAIProvider(openai_client=shop.provider)),
        name=name,
        instructions=shop.INSTRUCTIONS,
        tools=shop.TOOLS,
        capabilities=[durability],
    )


# An agent with a topic streams every run, which a turn that is not streamed should not pay for.
agent = _agent("shop", None)
streaming_agent = _agent("streaming_shop", TOPIC)
