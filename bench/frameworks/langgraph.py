"""LangGraph with Postgres checkpoints."""

import os
from uuid import uuid4

from langchain.agents import create_agent
from langchain_core.messages import AIMessageChunk
from langchain_core.runnables import RunnableConfig
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

from bench.frameworks import front, shop, tuning


def new_thread() -> RunnableConfig:
    return {"configurable": {"thread_id": str(uuid4())}}


async def main() -> None:
    model = ChatOpenAI(
        model=shop.MODEL,
        base_url=str(shop.provider.base_url),
        api_key=shop.provider.api_key,
        http_async_client=shop.provider_http,
        max_retries=0,
        use_responses_api=True,
    )
    # A pool would add nothing: the saver takes one lock around every query.
    async with AsyncPostgresSaver.from_conn_string(os.environ["DATABASE_URL"]) as saver:
        await saver.setup()
        agent = create_agent(model, shop.TOOLS, system_prompt=shop.INSTRUCTIONS, checkpointer=saver)

        async def answer(prompt: str) -> str:
            state = await agent.ainvoke({"messages": [("user", prompt)]}, new_thread())
            return state["messages"][-1].text

        async def stream(prompt: str, draft: front.Draft) -> str:
            asked, modes = {"messages": [("user", prompt)]}, ["messages", "values"]
            async for mode, part in agent.astream(asked, new_thread(), stream_mode=modes):
                if mode == "values":
                    state = part
                elif isinstance(part[0], AIMessageChunk):
                    draft.write(part[0].text)
            return state["messages"][-1].text

        await front.serve(answer, stream)


tuning.run(main())
