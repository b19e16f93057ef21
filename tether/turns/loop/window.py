"""Cuts a request down to the model's window. A call is never parted from its result."""

from dataclasses import replace

from tether.llm import sizes
from tether.llm.exchange import Request

# Prose takes three or four bytes a token; digits and identifiers can take as few as this.
BYTES_PER_TOKEN = 2
OUTPUT_SHARE = 0.25  # Of the window, at most.
HISTORY_SHARE = 0.25  # Of the room, when the tool results could fill it all.
SHORTEST_RESULT = 200
CUT = " [cut: the rest did not fit]"


def output_tokens(context_tokens: int, ceiling: int) -> int:
    """The window holds the reply too, and vLLM refuses a ceiling that leaves the prompt no room."""
    return min(ceiling, int(context_tokens * OUTPUT_SHARE))


def size(context_tokens: int, output_tokens: int) -> int:
    """The bytes that a request may have."""
    return BYTES_PER_TOKEN * (context_tokens - output_tokens)


def fit(request: Request, limit: int) -> Request:
    """Drops the oldest messages and shortens the longest results."""
    excess = sizes.of_request(request) - limit
    if excess <= 0:
        return request
    *history, question = request.messages
    result_sizes = [len(result.encode()) for done in request.rounds for result in done.results]
    history_size = sum(map(sizes.of_said, history))
    room = history_size + sum(result_sizes) - excess

    while history and history_size > max(room - sum(result_sizes), room * HISTORY_SHARE):
        history_size -= sizes.of_said(history.pop(0))
    longest = _level(result_sizes, room - history_size)
    return replace(
        request,
        messages=[*history, question],
        rounds=[
            replace(r, results=[_cut(each, longest) for each in r.results]) for r in request.rounds
        ],
    )


def halved(request: Request) -> Request:
    """For a window that proves smaller than its setting."""
    smaller = fit(request, sizes.of_request(request) // 2)
    return replace(smaller, max_output_tokens=request.max_output_tokens // 2)


def _level(lengths: list[int], room: int) -> int:
    """The greatest length that all can be held to and still fit."""
    for index, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - index)
        if length > share:
            return max(share, SHORTEST_RESULT)
        room -= length
    return max(lengths, default=0)


def _cut(result: str, longest: int) -> str:
    encoded = result.encode()
    if len(encoded) <= longest:
        return result
    return encoded[: longest - len(CUT)].decode(errors="ignore") + CUT
