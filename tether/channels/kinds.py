"""The platforms, by a channel's `kind`."""

from typing import Any

from tether.channels.platform import Platform

PLATFORMS: dict[str, type[Platform[Any]]] = {}
