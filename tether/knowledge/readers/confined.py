"""Reads a file in a process whose memory and time the system caps.

The libraries for these formats hold a whole file or page in memory and cannot be interrupted,
and PDFium must not be called from two threads.
"""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import orjson

from tether.knowledge.readers.text import Read, Text, Unreadable
from tether.plumbing.settings import MB

MAX_CPU_SECONDS = 180
MAX_MEMORY_BYTES = 400 * MB
TOO_LARGE = (
    f"The file takes more than the limit of {MAX_MEMORY_BYTES // MB} MB of memory to read,"
    " or is damaged. Split it, or export a simpler copy."
)
# Each thread that these libraries start would count towards the cap.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"}


def read(format: str, content: bytes, ocr: bool) -> Read:
    ended = subprocess.run(
        [
            sys.executable,
            "-c",
            f"import {__name__} as m; m.serve()",
            format,
            *(["ocr"] if ocr else []),
        ],
        cwd=Path(__file__).parents[3],
        env=os.environ | ONE_THREAD,
        input=content,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A parser's complaints quote the document.
    )
    if ended.returncode == -signal.SIGXCPU:
        raise Unreadable(
            f"The file takes more than the limit of {MAX_CPU_SECONDS} seconds to read. Split it."
        )
    if ended.returncode:
        raise Unreadable(TOO_LARGE)
    end = ended.stdout.index(b"\n")
    head = orjson.loads(ended.stdout[:end])
    if "reason" in head:
        raise Unreadable(head["reason"])
    text = str(memoryview(ended.stdout)[end + 1 :], "utf-8")
    return Read(head["title"], text, tuple(head["warnings"]))


def read_here(format: str, content: bytes, ocr: bool) -> Read:
    """Without the caps."""
    text = _text(format, content, ocr)
    return text.titled(text.title)


def _text(format: str, content: bytes, ocr: bool) -> Text:
    """Left as UTF-8, since decoding it takes three times its size."""
    try:
        return _reader(format, content, ocr)
    except (Unreadable, ImportError):
        raise
    except MemoryError:
        raise Unreadable(TOO_LARGE) from None
    except Exception:  # On a damaged file the libraries raise every kind.
        name = "a PDF" if format == "pdf" else format.upper()
        raise Unreadable(f"The file is damaged, or is not {name}. Export it again.") from None


def _reader(format: str, content: bytes, ocr: bool) -> Text:
    match format:
        case "pdf":
            from tether.knowledge.readers.pdf import read_pdf

            return read_pdf(content, ocr)
        case "xlsx":
            from tether.knowledge.readers.xlsx import read_xlsx

            return read_xlsx(content)
        case "pptx":
            from tether.knowledge.readers.pptx import read_pptx

            return read_pptx(content)
        case _:
            from tether.knowledge.readers.eml import read_eml

            return read_eml(content)


def _cap(kind: int, limit: int) -> None:
    with suppress(ValueError):  # The system's own cap is lower, or it has none of this kind.
        resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def serve() -> None:
    _cap(resource.RLIMIT_CPU, MAX_CPU_SECONDS)
    _cap(resource.RLIMIT_DATA, MAX_MEMORY_BYTES)
    _cap(resource.RLIMIT_CORE, 0)
    out = sys.stdout.buffer
    try:
        found = _text(sys.argv[1], sys.stdin.buffer.read(), "ocr" in sys.argv[2:])
    except Unreadable as error:
        out.write(orjson.dumps({"reason": error.reason}) + b"\n")
    else:
        out.write(orjson.dumps({"title": found.title, "warnings": [*found.warnings]}) + b"\n")
        out.write(found.encoded)
