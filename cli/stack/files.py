"""Files that only their owner may read."""

import os
import re
import secrets
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path


def write_private(file: Path, text: str) -> None:
    """A reader sees the old file or the whole new one, never a part."""
    partial = file.with_name(f".{file.name}.new")
    partial.unlink(missing_ok=True)
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as out:
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
    partial.replace(file)


def kept_secret(file: Path, generate: Callable[[], str] = secrets.token_hex) -> str:
    if not file.exists():
        write_private(file, generate())
    return file.read_text().strip()


def write_env(file: Path, values: Mapping[str, str]) -> None:
    """Lines that a shell and a reader of `.env` files understand alike."""
    write_private(file, "".join(f"{name}={_quoted(value)}\n" for name, value in values.items()))


def _quoted(value: str) -> str:
    if "'" in value or "\\" in value:  # A shell and dotenv read these differently in single quotes.
        return '"' + re.sub(r'["\\$`]', r"\\\g<0>", value) + '"'
    return shlex.quote(value)
