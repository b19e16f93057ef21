"""The platforms, by a channel's `kind`."""

from typing import Any

from tether.channels.email.platform import Email
from tether.channels.meta.messenger import Instagram, Messenger
from tether.channels.meta.whatsapp import WhatsApp
from tether.channels.platform import Platform
from tether.channels.telegram import Telegram

PLATFORMS: dict[str, type[Platform[Any]]] = {
    "telegram": Telegram,
    "whatsapp": WhatsApp,
    "messenger": Messenger,
    "instagram": Instagram,
    "email": Email,
}
