"""Reads an upload and cuts it into chunks, away from the event loop on which turns run.

All but a short text is cut by a process of its own, which is this module run as a program. It holds
no interpreter lock that a turn needs, can be killed, and gives its memory back.
"""

import asyncio
import io
import os
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import orjson

from tether.knowledge import chunking, readers

BATCH_CHUNKS = 100
SHORT_TEXT_BYTES = 32 * 1024
MAX_LINE_BYTES = 16 * 1024 * 1024
MAX_TITLE = 300
UNTITLED = "Untitled"


@dataclass(frozen=True)
class Label:
    """What is known of an upload besides its bytes."""

    title: str | None
    filename: str | None
    content_type: str | None


@dataclass(frozen=True)
class Batch:
    """The next chunks of a document, or the reason why it has none."""

    title: str
    pieces: list[chunking.Piece]
    failure: str | None = None
    warnings: list[str] = field(default_factory=list)


async def cut(label: Label, size: int, parts: AsyncIterator[bytes]) -> AsyncGenerator[Batch]:
    if label.filename is None and size <= SHORT_TEXT_BYTES:
        content = io.BytesIO(b"".join([part async for part in parts]))
        for batch in await asyncio.to_thread(lambda: list(_batches(label, content))):
            yield batch
        return

    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", __name__),
        cwd=Path(__file__).parents[2],
        stdin=pipe,
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,  # A parser's complaints quote the document.
        limit=MAX_LINE_BYTES,
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(orjson.dumps(asdict(label)) + b"\n")
        async for part in parts:
            process.stdin.write(part)
            await process.stdin.drain()
        process.stdin.close()
        async for line in process.stdout:
            yield Batch(**orjson.loads(line))
        if code := await process.wait():
            raise ChildProcessError(f"The reader ended with code {code}.")
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _batches(label: Label, content: BinaryIO) -> Iterator[Batch]:
    try:
        read = _read(label, content)
    except readers.Unreadable as error:
        yield Batch(UNTITLED, [], str(error))
        return
    title = label.title or read.title or chunking.first_heading(read.text) or label.filename
    title = (title or UNTITLED)[:MAX_TITLE]
    pieces = chunking.pieces(title, read.text)
    if not (batch := list(islice(pieces, BATCH_CHUNKS))):
        yield Batch(title, [], "The document is empty. Send one that has some text.")
    while batch:
        yield Batch(title, batch, warnings=list(read.warnings))
        batch = list(islice(pieces, BATCH_CHUNKS))


def _read(label: Label, content: BinaryIO) -> readers.Read:
    if label.filename is None:
        return readers.read_plain(io.TextIOWrapper(content, "utf-8"))
    return readers.read(
        content.read(), filename=label.filename, content_type=label.content_type, ocr=True
    )


def _main() -> None:
    os.nice(5)
    label = Label(**orjson.loads(sys.stdin.buffer.readline()))
    for batch in _batches(label, sys.stdin.buffer):
        sys.stdout.buffer.write(orjson.dumps(batch) + b"\n")


if __name__ == "__main__":
    _main()
