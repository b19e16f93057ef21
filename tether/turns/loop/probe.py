"""A turn's requests, made without a turn, to learn whether a model can answer real ones.

Servers that take a bare message still refuse tools, streams, a high output ceiling, or their own
reasoning sent back. So the probe has them all.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from tether.llm.exchange import Function, Reply, Request, Round, Said
from tether.llm.provider import ProviderError
from tether.turns.loop import own_tools, prompt, requests, window

ORDER_TOOL = Function(
    "get_order",
    "Look up an order's status.",
    {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]},
)


async def calls_tools(
    complete: Callable[[Request], Awaitable[Reply]], model: str, context_tokens: int, ceiling: int
) -> bool:
    """Whether the model looked an order up when asked about one. Raises ProviderError."""
    request = Request(
        model=model,
        instructions=prompt.BRIEF.format(name="a shop"),
        messages=[Said("user", "Hello"), Said("assistant", "Hello!"), Said("user", "Order 1042?")],
        context=prompt.SPEAKERS["customer"],
        max_output_tokens=window.output_tokens(context_tokens, ceiling),
        functions=[ORDER_TOOL, *own_tools.OWN_TOOLS.values()],
    )
    try:
        reply = await complete(request)
    except ProviderError as error:
        if error.kind != "late_system":
            raise
        reply = await complete(request := requests.with_one_system_message(request))
    if reply.calls:
        results = ['{"status": "shipped"}'] * len(reply.calls)
        await complete(replace(request, rounds=[Round(reply, results)]))
    return bool(reply.calls)
