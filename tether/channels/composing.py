"""Lays a message out as a platform's pieces, each action and each set of choices with buttons."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from models.tables.channels import Departure
from models.tables.conversations import Message
from tether.blocks import ActionBlock, Block, ChoicesBlock, TextBlock, render
from tether.channels import buttons, links, notices, splitting
from tether.channels.chats import OpenChat
from tether.channels.platform import Button, Outgoing, Platform
from tether.plumbing.db import Tx

_BLOCKS = TypeAdapter(list[Block])


async def compose(
    tx: Tx,
    chat: OpenChat,
    platform: Platform[Any],
    departure: Departure,
    message: Message,
    *,
    offers_sign_in: bool,
) -> list[Outgoing]:
    layout = _Layout(tx, platform, departure, chat.conversation.reply_language)
    blocks = _BLOCKS.validate_python(message.blocks)
    if offers_sign_in and (url := await links.offer(tx, chat, message.turn_id)):
        text = notices.SIGN_IN_HERE.say(layout.language, url=url, minutes=links.MINUTES)
        place = len(blocks) - isinstance(blocks[-1], ChoicesBlock)
        blocks.insert(place, TextBlock(text=text))
    for block in blocks:
        await layout.add(block)
    layout.close()
    if offers_sign_in and chat.asks_phone:
        text, label = (n.say(layout.language) for n in (notices.ASK_PHONE, notices.SHARE_PHONE))
        layout.pieces.append(Outgoing("", text, asks_phone=label))
    return [replace(piece, id=f"{message.id.hex}.{n}") for n, piece in enumerate(layout.pieces)]


@dataclass
class _Layout:
    tx: Tx
    platform: Platform[Any]
    departure: Departure
    language: str
    pieces: list[Outgoing] = field(default_factory=list)
    _open: list[Block] = field(default_factory=list)

    async def add(self, block: Block) -> None:
        match block:
            case ActionBlock(status="pending", approval="owner"):
                await self._add_action(block)
            case ChoicesBlock() if self._has_buttons_for(block):
                await self._add_choices(block)
            case _:
                self._open.append(block)

    def close(self, pressable: Sequence[Button] = ()) -> None:
        """Ends the piece that is open, and puts the buttons under its last part."""
        with_buttons = self.platform.longest_text_with_buttons if pressable else None
        parts = splitting.split(
            render(self._open), self.platform.longest_text, with_buttons, self.platform.length
        )
        self.pieces += [Outgoing("", part) for part in parts[:-1]]
        self.pieces += [Outgoing("", part, pressable) for part in parts[-1:]]
        self._open = []

    async def _add_action(self, action: ActionBlock) -> None:
        asked = [n for n, each in enumerate(self._open) if isinstance(each, TextBlock)]
        if asked and not self.platform.proves_sender:  # That text asks for a yes or a no.
            self._open[asked[-1]] = TextBlock(text=notices.USE_THE_LINK.say(self.language))
        self._open.append(action)
        confirm, decline = (n.say(self.language) for n in (notices.CONFIRM, notices.DECLINE))
        shown = action.summary, action.id
        self.close(
            [
                await buttons.make(self.tx, self.departure, "confirm", confirm, *shown),
                await buttons.make(self.tx, self.departure, "reject", decline, *shown),
            ]
        )

    def _has_buttons_for(self, choices: ChoicesBlock) -> bool:
        return self.platform.proves_sender and len(choices.options) <= self.platform.most_buttons

    async def _add_choices(self, choices: ChoicesBlock) -> None:
        longest = max(splitting.length(option.label) for option in choices.options)
        if longest > self.platform.longest_label or not self._open:
            self._open.append(choices)
        self.close(
            [
                await buttons.make(self.tx, self.departure, "choice", each.label, each.message)
                for each in choices.options
            ]
        )
