"""Telegram's Bot API. Text is sent with no `parse_mode`, so nothing in it is markup."""

import hmac
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, SecretStr, ValidationError
from pydantic_core import to_json

from tether.channels import telegram_updates
from tether.channels.platform import (
    CALL_SECONDS,
    MAX_ANSWER_BYTES,
    Account,
    ApiUrl,
    Broken,
    Chat,
    Event,
    Failure,
    File,
    Incoming,
    Later,
    Outgoing,
    Platform,
    Polled,
    Refused,
)
from tether.plumbing.http import Oversized

API_URL = "https://api.telegram.org"
UPDATES = ["message", "callback_query"]
POLL_SECONDS = 25
FILE_SECONDS = 45
LONGEST_DESCRIPTION = 200


def _token(token: SecretStr) -> SecretStr:
    pasted = token.get_secret_value().strip()
    if not re.fullmatch(r"[0-9]{1,20}:[A-Za-z0-9_-]{1,200}", pasted):
        raise ValueError("paste the whole token that @BotFather gave, such as 123456:ABC-DEF")
    return SecretStr(pasted)


class Bot(Account):
    bot_token: Annotated[SecretStr, AfterValidator(_token)]
    receive: Literal["webhook", "poll"] = "webhook"
    api_url: ApiUrl | None = None


class _Answer(BaseModel):
    ok: bool
    result: Any = None
    description: str = ""
    parameters: dict[str, float] = {}


class Telegram(Platform[Bot]):
    account_type = Bot
    longest_text = longest_text_with_buttons = 4096
    most_buttons = 10
    longest_label = 32  # A phone shows little more.
    can_ask_phone = True
    typing_seconds = 4.5
    send_pause_seconds = 1

    @property
    def account_id(self) -> str:
        return self._token.partition(":")[0]

    @property
    def polls(self) -> bool:
        return self.account.receive == "poll"

    async def check(self) -> str:
        name, webhook = await self._name(), await self._call("getWebhookInfo")
        if webhook.get("url", "") != ("" if self.polls else self.webhook_url):
            raise Broken(
                "webhook_taken",
                "The bot's messages go elsewhere. Stop the other program, and save this channel.",
            )
        if webhook.get("pending_update_count") and (why := webhook.get("last_error_message")):
            message = f"Telegram cannot reach TETHER_URL: {self._quoted(why)}"
            raise Broken("webhook_unreachable", message)
        return name

    async def connect(self) -> str:
        name = await self._name()
        if self.polls:
            await self._call("deleteWebhook")
            return name
        try:
            await self._call(
                "setWebhook",
                url=self.webhook_url,
                secret_token=self.webhook_secret,
                allowed_updates=UPDATES,
            )
        except Refused as refusal:
            advice = (
                "TETHER_URL must be a public HTTPS address. Without one, set `receive` to poll."
            )
            raise Broken("webhook_refused", f"{refusal.message} {advice}") from None
        return name

    async def disconnect(self) -> None:
        if (await self._call("getWebhookInfo")).get("url") == self.webhook_url:
            await self._call("deleteWebhook")

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        given = headers.get("x-telegram-bot-api-secret-token", "")
        return hmac.compare_digest(given.encode(), self.webhook_secret.encode())

    def parse(self, body: bytes) -> Sequence[Event]:
        return telegram_updates.Update.model_validate_json(body).events()

    async def poll(self, cursor: str | None) -> Polled:
        updates = await self._call(
            "getUpdates",
            offset=int(cursor) if cursor else None,
            timeout=POLL_SECONDS,
            allowed_updates=UPDATES,
        )
        events: list[Event] = []
        for update in updates:
            with suppress(ValidationError):  # One that cannot be read must not hold up the rest.
                events += telegram_updates.Update.model_validate(update).events()
        # After a quiet week Telegram numbers anew, so an offset is used once and then dropped.
        return Polled(events, str(updates[-1]["update_id"] + 1) if updates else None)

    async def fetch(self, file: File, max_bytes: int) -> bytes:
        if file.size and file.size > max_bytes:
            raise Oversized(max_bytes)
        path = (await self._call("getFile", file_id=file.reference)).get("file_path", "")
        url = f"{self._api_url}/file/bot{self._token}/{path}"
        response = await self.http.send("GET", url, timeout=FILE_SECONDS, max_bytes=max_bytes)
        if response.status != HTTPStatus.OK:
            kind = Later if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR else Refused
            raise kind("file_unavailable", "Telegram did not give the file.")
        return response.body

    async def send(self, chat: Chat, message: Outgoing) -> str:
        sent = await self._call(
            "sendMessage",
            chat_id=int(chat.sender),
            text=message.text,
            link_preview_options={"is_disabled": True},  # Or Telegram would open a sign-in link.
            reply_markup=_keyboard(message),
        )
        return f"{chat.sender}:{sent['message_id']}"

    async def show_typing(self, chat: Chat) -> None:
        await self._call("sendChatAction", chat_id=int(chat.sender), action="typing")

    async def acknowledge(self, press: Incoming) -> None:
        query_id = press.id.removeprefix(telegram_updates.PRESS)
        await self._call("answerCallbackQuery", callback_query_id=query_id)

    @property
    def _token(self) -> str:
        return self.account.bot_token.get_secret_value()

    @property
    def _api_url(self) -> str:
        return (self.account.api_url or API_URL).rstrip("/")

    async def _name(self) -> str:
        match await self._call("getMe"):
            case {"username": str(username)}:
                return f"@{username}"
        raise Broken("not_telegram", "The server did not answer as Telegram does. Check `api_url`.")

    async def _call(self, method: str, **parameters: Any) -> Any:
        response = await self.http.send(
            "POST",
            f"{self._api_url}/bot{self._token}/{method}",
            headers={"content-type": "application/json"},
            content=to_json({k: v for k, v in parameters.items() if v is not None}),
            timeout=CALL_SECONDS + parameters.get("timeout", 0),
            max_bytes=MAX_ANSWER_BYTES,
            fresh=method == "sendMessage",  # A kept connection that dies would leave it in doubt.
        )
        try:
            answer = _Answer.model_validate_json(response.body)
        except ValidationError:
            raise Later("unavailable", f"Telegram answered HTTP {response.status}.") from None
        if not answer.ok:
            raise self._failure(response.status, answer)
        return answer.result

    def _failure(self, status: int, answer: _Answer) -> Failure:
        said = f"Telegram said: {self._quoted(answer.description)}"
        match status:
            case HTTPStatus.UNAUTHORIZED | HTTPStatus.NOT_FOUND:
                return Broken("bad_token", "Telegram refuses the token. Get one from @BotFather.")
            case HTTPStatus.CONFLICT:
                return Broken("bot_in_use", f"Another program takes this bot's messages. {said}")
            case HTTPStatus.FORBIDDEN:
                return Refused("blocked", f"They have blocked the bot, or left Telegram. {said}")
            case HTTPStatus.TOO_MANY_REQUESTS:
                after = answer.parameters.get("retry_after")
                return Later("rate_limited", "Telegram asks for a pause.", after)
            case HTTPStatus.BAD_REQUEST:
                return Refused("refused", said)
        return Later("unavailable", said)

    def _quoted(self, description: str) -> str:
        return description.replace(self._token, "[hidden]")[:LONGEST_DESCRIPTION].rstrip(".") + "."


def _keyboard(message: Outgoing) -> dict[str, object] | None:
    if message.asks_phone:
        button = {"text": message.asks_phone, "request_contact": True}
        return {"keyboard": [[button]], "one_time_keyboard": True, "resize_keyboard": True}
    rows = [[{"text": each.label, "callback_data": each.data}] for each in message.buttons]
    return {"inline_keyboard": rows} if rows else None
