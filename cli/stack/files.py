"""Files that only their owner may read."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path


def write_private(file: Path, text: str) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    draft = file.with_name(f".{file.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as out:
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
    draft.replace(file)


def kept_secret(file: Path, generate: Callable[[], str] = secrets.token_hex) -> str:
    if not file.exists():
        write_private(file, generate())
    return file.read_text().strip()
