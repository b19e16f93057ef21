"""A tenant with a played Telegram bot, and python-telegram-bot's opinion of what it was sent."""

import json
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import telegram as library
from telegram.request import BaseRequest

from tests.peers.telegram import played_telegram
from tests.product import eventually, ok


@dataclass
class Connected:
    tenant: object
    telegram: object
    bot: object
    channel: dict

    @property
    def path(self):
        return f"/v1/channels/{self.channel['id']}"

    async def now(self):
        return ok(await self.tenant.get(self.path))

    async def conversations(self):
        """Oldest first, each with its messages."""
        listed = ok(await self.tenant.get("/v1/conversations"))["conversations"]
        return [
            ok(await self.tenant.get(f"/v1/conversations/{each['id']}"))
            for each in sorted(listed, key=lambda each: each["created_at"])
        ]

    async def reply(self, conversation, text):
        path = f"/v1/conversations/{conversation['id']}/messages"
        return ok(await self.tenant.post(path, json={"text": text}))

    async def failure_of(self, text):
        """The delivery of the message with this text, once something has gone wrong with it."""

        async def found():
            said = [m for each in await self.conversations() for m in each["messages"]]
            deliveries = [each["delivery"] for each in said if each["text"] == text]
            return next((each for each in deliveries if each and each["failure"]), None)

        delivery = await eventually(found)
        return delivery["status"], delivery["failure"]["code"]


@asynccontextmanager
async def connected(tenant, **fields):
    async with played_telegram() as telegram:
        bot = telegram.bot()
        body = {"kind": "telegram", "bot_token": bot.token, "api_url": telegram.url} | fields
        made = Connected(tenant, telegram, bot, ok(await tenant.post("/v1/channels", json=body)))
        yield made
        await tenant.delete(made.path)
        for method, parameters in bot.calls:
            assert await _as_the_library_sends(method, parameters) == parameters


class _Sent(Exception):
    pass


class _Recorder(BaseRequest):
    read_timeout = None
    parameters = None

    async def initialize(self): ...

    async def shutdown(self): ...

    async def do_request(self, url, method, request_data=None, **timeouts):
        self.parameters = json.loads(json.dumps(request_data.parameters))
        raise _Sent


async def _as_the_library_sends(method, parameters):
    """Read into its types and sent by its method, which drops or refuses what it does not know."""
    typed = dict(parameters)
    if markup := typed.get("reply_markup"):
        is_inline = "inline_keyboard" in markup
        kind = library.InlineKeyboardMarkup if is_inline else library.ReplyKeyboardMarkup
        button = library.InlineKeyboardButton if is_inline else library.KeyboardButton
        (name, rows), *options = markup.items()
        buttons = [[button(**each) for each in row] for row in rows]
        typed["reply_markup"] = kind(**{name: buttons}, **dict(options))
    if preview := typed.get("link_preview_options"):
        typed["link_preview_options"] = library.LinkPreviewOptions(**preview)
    if "action" in typed:
        typed["action"] = library.constants.ChatAction(typed["action"])
    recorder = _Recorder()
    bot = library.Bot("1:token", request=recorder, get_updates_request=recorder)
    with suppress(library.error.NetworkError):
        await getattr(bot, method)(**typed)
    return recorder.parameters
