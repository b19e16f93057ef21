"""A save may name the version that it read. It is then refused if another save came between."""

from hashlib import sha256

from tether.plumbing.errors import Conflict

ABSENT = "0"  # The version of what does not exist yet.


def content_version(content: bytes) -> str:
    """For what keeps no history, and so has no number."""
    return sha256(content).hexdigest()[:16]


def require_version(current: int | str, if_version: str | None) -> None:
    """Call it under the lock that the save takes."""
    if if_version is not None and if_version != str(current):
        raise Conflict(
            "stale_version",
            "This has changed since you read it, so nothing was saved. Read it again.",
            version=current,
        )
