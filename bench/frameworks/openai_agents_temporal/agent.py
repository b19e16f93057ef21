from agents import Agent
from temporalio import activity
from temporalio.openai_agents.workflow import activity_as_tool

from bench.frameworks import shop, tuning

ACTIVITIES = [activity.defn(tool) for tool in shop.TOOLS]

agent = Agent(
    name="shop",
    model=shop.MODEL,
    instructions=shop.INSTRUCTIONS,
    tools=[
        activity_as_tool(
            each, start_to_close_timeout=tuning.TOOL_TIMEOUT, retry_policy=tuning.RETRIES
        )
        for each in ACTIVITIES
    ],
)
