from datetime import timedelta

from agents import Agent
from temporalio import activity
from temporalio.openai_agents.workflow import activity_as_tool

from bench.frameworks import front

ACTIVITIES = [activity.defn(front.get_order), activity.defn(front.get_shipment)]

agent = Agent(
    name="shop",
    model=front.MODEL,
    instructions=front.INSTRUCTIONS,
    tools=[
        activity_as_tool(each, start_to_close_timeout=timedelta(seconds=20)) for each in ACTIVITIES
    ],
)
