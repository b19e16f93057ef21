from pydantic_ai import Agent
from pydantic_ai.durable_exec.temporal import TemporalDurability
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from bench.frameworks import front

agent = Agent(
    OpenAIResponsesModel(front.MODEL, provider=OpenAIProvider(openai_client=front.provider)),
    name="shop",
    instructions=front.INSTRUCTIONS,
    tools=[front.get_order, front.get_shipment],
    capabilities=[TemporalDurability()],
)
