"""Chats on a played Telegram, which delivers twice, limits Tether's pace and loses answers."""

import asyncio
import random
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx2

from bench.chaos.customers import PATIENCE_SECONDS, PAUSE_SECONDS
from bench.chaos.script import CHAT_QUESTION, RECEIVING, Chatter, Record, dealt
from bench.rig.deployment import Deployment, tool
from tests.peers.provider import ModelRequest, Step, call, say
from tests.peers.server import Received
from tests.peers.telegram import AnswerLost, Person, PlayedTelegram, bad_gateway, too_fast

WRITE, WISH = "return_order", "Please return order"
TAG = r"c\d+q\d+"
FAULTS = {"429": too_fast, "502": bad_gateway, "answer lost": lambda: AnswerLost}
MESSENGER_FAULTS = tuple(f"messenger: {fault}" for fault in FAULTS)
LONGEST_THOUGHT_SECONDS = 4  # Some messages fall in one burst, and most do not.
WORDS_IN_AN_ANSWER = 700  # Too many for one message.


class Messenger:
    def __init__(self, seed: int, record: Record, telegram: PlayedTelegram) -> None:
        self._record, self._telegram = record, telegram
        self._chance = random.Random(seed)
        self._faults = dealt(f"{seed} messenger", [*FAULTS, *[None] * 12])
        self._bots = {receive: telegram.bot() for receive in RECEIVING}
        self._people: dict[int, tuple[Person, Chatter]] = {}
        self._open: set[int] = set()

    async def connect(self, deployed: Deployment, http: httpx2.AsyncClient, provider, host) -> None:
        write = tool(WRITE, host.url(), kind="write", audience=["visitor"], idempotent=True)
        tenant = await asyncio.to_thread(deployed.tenant, [write])
        self._http, self._headers = http, {"X-Api-Key": tenant.secret_key}
        for receive, bot in self._bots.items():
            body = {"bot_token": bot.token, "receive": receive, "api_url": self._telegram.url}
            made = await http.post(
                "/v1/channels", json={"kind": "telegram", **body}, headers=self._headers
            )
            made.raise_for_status()
            bot.mishap = self._mishap
        for_errands = provider.respond
        provider.respond = lambda request: self._complete(request) or for_errands(request)
        host.on(f"/{WRITE}", self._write)

    async def chat(self, chatter: Chatter) -> None:
        person = self._bots[chatter.receive].person()
        person.user["first_name"] = str(person.id)  # To find their conversation by.
        self._people[person.id] = person, chatter
        self._open.add(person.id)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                for text in [*chatter.questions, f"{WISH} {person.id}"]:
                    chatter.written.append(text)
                    await self._deliver_twice(person, message=person.message(text))
                    await asyncio.sleep(self._chance.uniform(0, LONGEST_THOUGHT_SECONDS))
                await self._approve(person, chatter)
        self._open.remove(person.id)

    def doubt_open_chats(self) -> None:
        for person_id in self._open:
            self._people[person_id][1].doubts += 1

    async def look_back(self) -> None:
        async for each in self._conversations():
            person, chatter = self._people[int(each["owner_name"])]
            messages = (await self._get(f"/v1/conversations/{each['id']}"))["messages"]
            messages.sort(key=lambda message: message["number"])
            asked = [message for message in messages if message["role"] == "user"]
            said = [message for message in messages if message["role"] != "user"]
            chatter.taken = [message["text"] for message in asked]
            chatter.said = [message["text"] for message in said]
            chatter.unanswered = len({m["turn_id"] for m in asked} - {m["turn_id"] for m in said})
            chatter.heard = [message["text"] for message in person.received]

    async def _approve(self, person: Person, chatter: Chatter) -> None:
        """A wish can run out of time, so buttons are awaited only while a turn is open."""
        while not (asked := next(filter(_asks_to_confirm, person.received), None)):
            if await self._is_answered(person, chatter):
                return
            await asyncio.sleep(LONGEST_THOUGHT_SECONDS)
        chatter.has_pressed = True
        for _ in range(2):
            await self._deliver_twice(person, callback_query=person.query(asked, "Confirm"))
        while not (await person.hear(None))["text"].startswith("Done"):
            pass

    async def _is_answered(self, person: Person, chatter: Chatter) -> bool:
        with suppress(httpx2.HTTPError):
            async for each in self._conversations():
                if each["owner_name"] == str(person.id):
                    now = await self._get(f"/v1/conversations/{each['id']}")
                    has_all = any(m["text"] == chatter.written[-1] for m in now["messages"])
                    return has_all and not (now["open_turns"] or now["actions"])
        return False

    async def _deliver_twice(self, person: Person, **update: object) -> None:
        """Each time until it is taken, as Telegram does."""
        for _ in range(2):
            while True:
                with suppress(httpx2.TransportError):
                    response = await person.bot.deliver(**update)
                    if response is None or response.is_success:
                        break
                await asyncio.sleep(PAUSE_SECONDS)

    def _mishap(self, method: str, parameters: dict[str, Any]) -> object:
        if method != "sendMessage" or not (fault := next(self._faults)):
            return None
        self._record.faults[f"messenger: {fault}"] += 1
        self._people[parameters["chat_id"]][1].doubts += fault == "answer lost"
        return FAULTS[fault]()

    def _complete(self, request: ModelRequest) -> Step | None:
        if not request.prompt.startswith((CHAT_QUESTION, WISH)):
            return None
        if (wish := re.search(rf"{WISH} (\d+)", request.prompt)) and not request.tool_results:
            return call((WRITE, {"order_id": wish[1]}))
        words = self._chance.choices(["fine", "well", "ready", "packed"], k=WORDS_IN_AN_ANSWER)
        tags = " ".join(re.findall(TAG, request.prompt))
        return say(f"{tags} is {' '.join(words)}.\n\n{' '.join(words[:200])}.", delay=0.5)

    def _write(self, request: Received) -> object:
        _, chatter = self._people[int(request.json["arguments"]["order_id"])]
        if (key := request.headers["idempotency-key"]) not in chatter.write_keys:
            chatter.write_keys.append(key)
        return {"status": "fine"}

    async def _conversations(self) -> AsyncIterator[dict[str, Any]]:
        after = ""
        while True:
            page = await self._get(f"/v1/conversations?limit=200{after}")
            for each in page["conversations"]:
                yield each
            if not page["next_cursor"]:
                return
            after = f"&cursor={quote(page['next_cursor'])}"

    async def _get(self, path: str) -> dict[str, Any]:
        return (await self._http.get(path, headers=self._headers)).raise_for_status().json()


def _asks_to_confirm(message: dict[str, Any]) -> bool:
    return "Confirm" in str(message.get("reply_markup"))
