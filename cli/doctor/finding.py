from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """Unless all is well, the message names the cause and the mend."""

    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    message: str


def skipped(reason: str, *names: str) -> list[Finding]:
    return [Finding(name, "skipped", reason) for name in names]
