"""Telegram's Bot API, played on loopback, with the errors that it really gives.

async with played_telegram() as telegram:
    bot = telegram.bot()  # Give Tether bot.token, and telegram.url as `api_url`.
    nino = bot.person()
    await nino.write("Hello")
    assert (await nino.hear())["text"]
"""

import asyncio
import re
from collections import defaultdict, deque
from contextlib import asynccontextmanager, suppress
from itertools import count

import httpx2
from starlette.responses import JSONResponse, Response

from tests.peers.server import Reset, serving

_ids = count(1000)


def error(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return JSONResponse(body | ({"parameters": parameters} if parameters else {}), status)


def too_fast(seconds=1):
    return error(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def bad_gateway():
    return Response("<html><h1>502 Bad Gateway</h1></html>", 502)


class AnswerLost:
    """The message is delivered, and the connection is reset before Tether hears so."""


class Person:
    def __init__(self, bot, language="en"):
        self.bot, self.id = bot, next(_ids)
        self.user = {
            "id": self.id,
            "is_bot": False,
            "first_name": "Nino",
            "language_code": language,
        }
        self.chat = {"id": self.id, "type": "private"}
        self.received = []
        self.has_blocked = False
        self._unread = asyncio.Queue()

    def message(self, text=None, **fields):
        message = {"message_id": next(_ids), "date": 1, "from": self.user, "chat": self.chat}
        return message | ({"text": text} if text else {}) | fields

    def write(self, text=None, **fields):
        return self.bot.deliver(message=self.message(text, **fields))

    def query(self, message, label):
        rows = message["reply_markup"]["inline_keyboard"]
        [data] = [each["callback_data"] for row in rows for each in row if each["text"] == label]
        query = {"id": str(next(_ids)), "from": self.user, "chat_instance": "1", "data": data}
        return query | {"message": self.message(message["text"])}

    def press(self, message, label):
        return self.bot.deliver(callback_query=self.query(message, label))

    def receive(self, message):
        self.received.append(message)
        self._unread.put_nowait(message)

    async def hear(self, seconds=60):
        return await asyncio.wait_for(self._unread.get(), seconds)

    async def ask(self, text=None, **fields):
        await self.write(text, **fields)
        return await self.hear()


class Bot:
    def __init__(self, http):
        self._http, self.id = http, next(_ids)
        self.token = f"{self.id}:first-secret-token"
        self.webhook = {}
        self.people, self.files = {}, {}
        self.calls = []  # (method, parameters)
        self.faults = defaultdict(deque)  # By method: answers to give before the true one.
        self.mishap = lambda method, parameters: None  # Gives a fault, when none is planned.
        self.conflicts = 0  # Polls that another poll cut short.
        self._updates, self._poll = [], None
        self._has_updates = asyncio.Event()

    def person(self, **options):
        person = Person(self, **options)
        self.people[person.id] = person
        return person

    def calls_of(self, method):
        return [parameters for name, parameters in self.calls if name == method]

    async def deliver(self, **update):
        """Gives the webhook's response, if there is a webhook."""
        update = {"update_id": next(_ids)} | update
        if not self.webhook:
            self._updates.append(update)
            return self._has_updates.set()
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook["secret_token"]}
        return await self._http.post(self.webhook["url"], json=update, headers=headers)

    async def handle(self, method, parameters):
        self.calls.append((method, parameters))
        planned = self.faults[method]
        fault = planned.popleft() if planned else self.mishap(method, parameters)
        if fault not in (None, AnswerLost):
            return fault if isinstance(fault, Response) else await fault(parameters)
        result = await getattr(self, re.sub("[A-Z]", lambda c: f"_{c[0].lower()}", method))(
            **parameters
        )
        if fault:
            return Reset()
        return result if isinstance(result, Response) else {"ok": True, "result": result}

    async def get_me(self):
        return {"id": self.id, "is_bot": True, "first_name": "Shop", "username": "shop_bot"}

    async def set_webhook(self, **webhook):
        self.webhook = webhook
        return True

    async def delete_webhook(self):
        self.webhook = {}
        return True

    async def get_webhook_info(self):
        return {"url": self.webhook.get("url", ""), "pending_update_count": 0}

    async def get_updates(self, allowed_updates, offset=0, **options):
        if self.webhook:
            return error(409, "Conflict: can't use getUpdates method while webhook is active")
        self._updates = [each for each in self._updates if each["update_id"] >= offset]
        self._poll = mine = object()
        self._has_updates.set()
        self._has_updates = asyncio.Event()
        if not self._updates:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_updates.wait(), options["timeout"])
        if self._poll is not mine:
            self.conflicts += 1
            return error(409, "Conflict: terminated by other getUpdates request")
        return self._updates[:100]

    async def send_message(self, chat_id, text, **options):
        if (person := self.people.get(chat_id)) is None:
            return error(400, "Bad Request: chat not found")
        if person.has_blocked:
            return error(403, "Forbidden: bot was blocked by the user")
        if len(text.encode("utf-16-le")) > 2 * 4096:
            return error(400, "Bad Request: message is too long")
        rows = options.get("reply_markup", {}).get("inline_keyboard", [])
        if any(len(button["callback_data"].encode()) > 64 for row in rows for button in row):
            return error(400, "Bad Request: BUTTON_DATA_INVALID")
        person.receive({"text": text} | options)
        return {"message_id": next(_ids), "date": 1, "chat": person.chat, "text": text}

    async def send_chat_action(self, chat_id, action):
        return True

    async def answer_callback_query(self, callback_query_id):
        return True

    async def get_file(self, file_id):
        if file_id not in self.files:
            return error(400, "Bad Request: file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"files/{file_id}"}


class PlayedTelegram:
    def __init__(self, http):
        self._http, self._bots, self.url = http, [], ""

    def bot(self):
        self._bots.append(Bot(self._http))
        return self._bots[-1]

    async def handle(self, request):
        is_file, token, rest = re.fullmatch(r"(/file)?/bot([^/]*)/(.*)", request.path).groups()
        bot = next((each for each in self._bots if each.token == token), None)
        if bot is None:
            return error(401, "Unauthorized")
        if is_file:
            return Response(bot.files[rest.removeprefix("files/")])
        return await bot.handle(rest, request.json)


@asynccontextmanager
async def played_telegram():
    async with httpx2.AsyncClient(timeout=30, trust_env=False) as http:
        telegram = PlayedTelegram(http)
        async with serving(telegram.handle) as telegram.url:
            yield telegram
