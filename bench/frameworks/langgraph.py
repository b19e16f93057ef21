"""LangGraph with Postgres checkpoints."""

import os
from uuid import uuid4

import uvloop
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

from bench.frameworks import front


async def main() -> None:
    model = ChatOpenAI(
        model=front.MODEL,
        base_url=str(front.provider.base_url),
        api_key=front.provider.api_key,
        max_retries=0,
        use_responses_api=True,
    )
    # A pool would add nothing: the saver takes one lock around every query.
    async with AsyncPostgresSaver.from_conn_string(os.environ["DATABASE_URL"]) as saver:
        await saver.setup()
        tools = [front.get_order, front.get_shipment]
        agent = create_agent(model, tools, system_prompt=front.INSTRUCTIONS, checkpointer=saver)

        async def answer(prompt: str) -> str:
            thread = {"configurable": {"thread_id": str(uuid4())}}
            state = await agent.ainvoke({"messages": [("user", prompt)]}, thread)
            return state["messages"][-1].text

        await front.serve(answer)


uvloop.run(main())
