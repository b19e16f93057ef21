"""The platforms, by a channel's `kind`."""

from typing import Any

from tether.channels.platform import Platform
from tether.channels.telegram import Telegram

PLATFORMS: dict[str, type[Platform[Any]]] = {
    "telegram": Telegram,
}
