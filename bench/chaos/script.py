"""Who asks for what, decided by the seed, and the record of what came of it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle, product
from typing import Any, TypeVar

T = TypeVar("T")

READ, IDEMPOTENT_WRITE, PLAIN_WRITE = "get_order", "refund_order", "cancel_order"
RULED_WRITE = "grant_credit"
WRITES = (IDEMPOTENT_WRITE, PLAIN_WRITE, RULED_WRITE)
PROMPTS = {
    READ: "Where is my order {}?",
    IDEMPOTENT_WRITE: "Please refund order {}.",
    PLAIN_WRITE: "Please cancel order {}.",
    RULED_WRITE: "Please grant credit for order {}.",
}
CHAT_QUESTION, QUESTIONS_IN_A_CHAT = "What about my order", 3
TURNS_TO_A_CHAT = 12
RECEIVING = ("webhook", "poll")
DELIVERIES = ("wait", "stream", "async")
APPROVALS = ("confirm", "yes")
REFUSALS = ("reject", "no", "leave")
PLANS = ("starter", "growth", "scale")
PLENTY = 10**6
LARGEST_CREDIT = Decimal(50)  # By a rule.
CREDITS = (Decimal("49.90"), LARGEST_CREDIT, Decimal("0.10"), Decimal("50.01"))
STARTER_TURN_USD = Decimal("0.06")  # About what the played provider bills for one.


@dataclass(frozen=True)
class Shop:
    """A tenant, by its limits."""

    name: str
    plan: str
    budget: Decimal = Decimal(PLENTY)
    quota: int = PLENTY
    allowance: Decimal = Decimal(PLENTY)  # Of credit, for all its customers together.


@dataclass
class Message:
    """What its sender saw."""

    prompt: str
    delivery: str
    sendings: int = 0
    turn_ids: set[str] = field(default_factory=set)
    answer: dict[str, Any] | None = None
    reread: dict[str, Any] | None = None  # The answer, fetched again after the last fault.

    @property
    def outcome(self) -> str | None:
        return self.answer and self.answer["meta"]["outcome"]


@dataclass
class Errand:
    """One customer's conversation about an order that is nobody else's."""

    order: int
    shop: Shop
    tool: str
    decision: str | None
    delivery: str
    resends: bool  # Sends each message again, even after its answer.
    credit: Decimal = Decimal(0)  # What the model asks for, if that is the errand.

    # The customer's record.
    messages: list[Message] = field(default_factory=list)
    action_id: str | None = None
    is_approved: bool = False  # From just before the approval is sent.
    status: str | None = None  # The action's, after the last fault.
    surprises: list[str] = field(default_factory=list)

    # The provider's.
    billed: Decimal = Decimal(0)
    replies: Counter[bool] = field(default_factory=Counter)  # Sound ones, by "is it the last?"
    saw_anothers: bool = False  # A prompt held another customer's order.
    was_withheld: bool = False
    broken_calls: int = 0  # Billed, but it never said for how much.
    dearest_call: Decimal = Decimal(0)  # The most that one of its calls could have cost.

    kills: int = 0  # That fell while its question was open. Each cuts one call at most.
    booked: Decimal = Decimal(0)  # In Tether's ledger.

    # The host's.
    turns_seen: set[str] = field(default_factory=set)
    write_keys: list[str] = field(default_factory=list)  # Of each request for the write.
    was_written: bool = False
    was_unapproved: bool = False


@dataclass
class Chatter:
    """Someone on Telegram who writes without waiting for answers, and then approves a write."""

    receive: str  # How their bot's messages reach Tether.
    questions: list[str]

    # The messenger's record, and the host's.
    written: list[str] = field(default_factory=list)
    heard: list[str] = field(default_factory=list)
    doubts: int = 0  # Answers to a sending that were lost, and workers that died or froze.
    has_pressed: bool = False
    write_keys: list[str] = field(default_factory=list)

    # Tether's transcript, after the last fault.
    taken: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    unanswered: int = 0


@dataclass
class Record:
    shops: list[Shop]
    errands: dict[int, Errand]
    faults: Counter[str] = field(default_factory=Counter)
    booked: dict[Shop, Decimal] = field(default_factory=dict)  # The spend that Tether reports.
    leftovers: dict[str, int] = field(default_factory=dict)
    chatters: list[Chatter] = field(default_factory=list)


def dealt(seed: str, cards: Sequence[T]) -> Iterator[T]:
    """Shuffled again each time it runs out, so even a short run meets every card."""
    chance = random.Random(seed)
    while True:
        yield from chance.sample(cards, len(cards))


def write(seed: int, turns: int) -> Record:
    half_a_share = turns // 10
    shops = [
        *(Shop(plan, plan, allowance=Decimal(turns // 2)) for plan in PLANS),
        Shop("tight budget", "starter", budget=half_a_share * STARTER_TURN_USD),
        Shop("tight quota", "starter", quota=half_a_share),
    ]
    wishes = [*product(WRITES, 2 * APPROVALS + REFUSALS), *[(READ, None)] * 6]
    deals = zip(
        range(1000, 1000 + turns),
        dealt(f"{seed} shops", shops),
        dealt(f"{seed} wishes", wishes),
        dealt(f"{seed} deliveries", DELIVERIES),
        dealt(f"{seed} resends", [True, False, False, False]),
        dealt(f"{seed} credits", CREDITS),
        strict=False,
    )
    errands = {
        order: Errand(order, shop, *wish, delivery, resends, credit)
        for order, shop, wish, delivery, resends, credit in deals
    }
    chatters = [
        Chatter(receive, [f"{CHAT_QUESTION} c{number}q{n}?" for n in range(QUESTIONS_IN_A_CHAT)])
        for number, receive in zip(range(turns // TURNS_TO_A_CHAT), cycle(RECEIVING))
    ]
    return Record(shops, errands, chatters=chatters)
