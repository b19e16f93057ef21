"""How long routing takes: `python -m bench.routing`. Times are this thread's CPU."""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import islice, product

from tether.language.detection import detect
from tether.routing.router import Router
from tether.tools.tool import Tool

VERBS = ["get", "list", "search", "create", "update", "cancel", "delete", "export"]
THINGS = [
    "order", "invoice", "payment", "refund", "booking", "ticket", "product", "customer", "shipment",
    "card", "account", "subscription", "coupon", "review", "supplier", "appointment", "transfer",
    "loan", "flight", "hotel", "contract", "employee", "report", "address", "warranty",
]  # fmt: skip
PARTS = ["", "note", "item", "label", "draft", "batch", "rule", "event", "file", "limit"]
MESSAGES = [
    "where is my order {}?",
    "Hi! I was charged twice for invoice {} and I would like a refund, please",
    "can you move my appointment {} to Friday afternoon",
    "what is the tallest mountain in Peru",
    "thanks, bye",
    "სად არის ჩემი შეკვეთა {}",
    "gamarjoba, minda javshnis gauqmeba {}",
    "Здравствуйте, не могу оплатить счет {} картой",
    "gde moy zakaz {}",
]
ALPHABETS = {
    "en": "abcdefghiklmnoprstuv",
    "ka-Latn": "abcdeghiklmnoqrstuvx",
    "ka": "აბგდევზთიკლმნოპრსტუშ",
    "ru": "абвгдежзиклмнопрстуя",
}
LENGTHS = (1_000, 2_000, 4_000, 8_000, 16_000)


def catalog(size: int) -> list[Tool]:
    return [
        Tool(
            name=f"{verb}_{thing}_{part}".rstrip("_"),
            domain=thing,
            description=f"{verb.title()} the {thing} {part} of a customer, with its status.",
            parameters={"type": "object", "properties": {f"{thing}_id": {"type": "string"}}},
            url="https://shop.example/tool",
            kind="read" if verb in VERBS[:3] else "write",
        )
        for part, thing, verb in islice(product(PARTS, THINGS, VERBS), size)
    ]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return (time.thread_time() - start) * 1000


def long_message(language: str, length: int, chance: random.Random) -> str:
    """Half of its words are new to every cache, and half are those of real requests."""
    everyday = " ".join(MESSAGES).format(*range(1000, 1010)).split()
    words = (
        chance.choice([chance.choice(everyday), "".join(chance.choices(ALPHABETS[language], k=7))])
        for _ in range(length // 3)
    )
    return " ".join(words)[:length]


def measure(size: int) -> None:
    tools, chance = catalog(size), random.Random(0)
    compiling = min(milliseconds(partial(Router, tools, {})) for _ in range(3))
    eligible = {tool.name for tool in tools}
    route = partial(Router(tools, {}).route, eligible=eligible, previous=None, limit=20)

    texts = [message.format(number) for number in range(1000, 1200) for message in MESSAGES]
    times = [milliseconds(partial(route, text, language=detect(text))) for text in texts]
    median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"{size} tools: compile {compiling:.0f} ms, route p50 {median:.2f} ms, p99 {p99:.2f} ms")

    print(f"  ms per 1,000 characters at {', '.join(map(str, LENGTHS))}")
    for language in ALPHABETS:
        rates = []
        for length in LENGTHS:
            texts = [long_message(language, length, chance) for _ in range(5)]
            times = [milliseconds(partial(route, text, language=language)) for text in texts]
            rates.append(statistics.median(times) * 1000 / length)
        print(f"  {language:8}", *(f"{rate:6.1f}" for rate in rates))


if __name__ == "__main__":
    measure(200)
    measure(2_000)
