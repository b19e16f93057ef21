"""The measured turns: how they arrive, what the model does, and the right answer.

The model asks for its tools at once, then answers with what they returned. Only the host can
supply those words, so the right answer proves that each tool ran for that very order.
"""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

TOOLS = {"get_order": "packed", "get_shipment": "shipped"}
MODEL_CALLS_A_TURN = 2
WARM_UP_TURNS = 20
WARM_UP_SECONDS = 20  # At most.
FILLER = "we will write to you again as soon as the parcel reaches your town"


@dataclass(frozen=True)
class Workload:
    turns: int = 1
    arrival_seconds: float = 0  # The turns are sent evenly over this time.
    limit_seconds: float = 60  # From the first request. A turn still open then has failed.
    streamed: bool = False
    tools: int = len(TOOLS)
    asking_seconds: float = 0  # The model call that asks for the tools.
    reply_seconds: float = 0
    reply_spread: float = 0  # A reply takes up to this many seconds more, or fewer.
    reply_tokens: int = 0  # A word is a token, and a shorter reply is padded to this many.

    def warm_up(self) -> Self:
        """The same path through the code, with no waiting and a short reply."""
        return type(self)(
            turns=min(self.turns, WARM_UP_TURNS),
            limit_seconds=WARM_UP_SECONDS,
            streamed=self.streamed,
            tools=self.tools,
        )

    def tool_names(self) -> list[str]:
        return list(TOOLS)[: self.tools]

    def seconds_to_reply(self, order: int) -> float:
        return self.reply_seconds + self.reply_spread * (order % 21 - 10) / 10

    def reply(self, statuses: list[str]) -> str:
        words = f"Your order: {', '.join(sorted(statuses))}.".split()
        padding = islice(cycle(FILLER.split()), max(self.reply_tokens - len(words), 0))
        return " ".join([*words, *padding])

    def right_answer(self, order: int) -> str:
        return self.reply([f"{TOOLS[name]} {order}" for name in self.tool_names()])

    def __str__(self) -> str:
        kind = "streamed turns" if self.streamed else "turns"
        arrival = f"over {self.arrival_seconds:g} s" if self.arrival_seconds else "at once"
        spread = f" ± {self.reply_spread:g}" if self.reply_spread else ""
        return (
            f"{self.turns} {kind} {arrival}; the model asks for {' and '.join(self.tool_names())}"
            f" in {self.asking_seconds:g} s and replies in {self.reply_seconds:g}{spread} s"
        )


INSTANT = Workload()
WORKLOADS = {
    "waiting": Workload(turns=200, asking_seconds=2, reply_seconds=2),
    "streamed": Workload(
        turns=200,
        arrival_seconds=20,
        limit_seconds=90,
        streamed=True,
        tools=1,
        reply_seconds=20,
        reply_tokens=300,
    ),
    "crowd": Workload(
        turns=450, limit_seconds=90, tools=1, reply_seconds=30, reply_spread=5, reply_tokens=300
    ),
}


def question(order: int) -> str:
    return f"Where is my order {order}?"
