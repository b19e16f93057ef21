"""CPU time and peak memory of reading a 25 MB file of each format, each in a process of its own."""

import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path

from tests.readers.files import docx, pdf, writing
from tether.knowledge.readers import read
from tether.plumbing.settings import MB

SIZE = 25 * MB


def sentences() -> Iterator[str]:
    chance = random.Random(1)
    alphabets = ["abcdefghijklmnopqrstuvwxyz", "აბგდევზთიკლმნოპრსტუფქღყშჩცძწჭხჯჰ"] * 10_000
    words = ["".join(chance.choices(letters, k=7)) for letters in alphabets]
    while True:
        yield " ".join(chance.choices(words, k=10))


def lines(form: str, size: int = SIZE) -> str:
    written = bytearray()
    for number, sentence in zip(count(), sentences()):
        written += form.format(n=number, s=sentence).encode()
        if len(written) >= size:
            break
    return written.decode()


def pages() -> list[bytes]:
    written = lines("{s}\n").splitlines()
    return [writing(*written[first : first + 50]) for first in range(0, len(written), 50)]


FILES: dict[str, Callable[[], bytes]] = {
    "txt": lambda: lines("{s}.\n\n").encode(),
    "csv": lambda: ("Code,Price,Description\n" + lines("{n},{n}.50,{s}\n")).encode(),
    "html": lambda: lines("<div><p>{s} <b>{n}</b></p></div>\n").encode(),
    "docx": lambda: docx(lines("<p><r><t>{s}</t></r></p>", 2 * SIZE)),
    "pdf": lambda: pdf(*pages()),
}


def write(path: Path) -> None:
    path.write_bytes(FILES[path.suffix[1:]]())


def measure(path: Path) -> str:
    content, began = path.read_bytes(), time.process_time()
    text = read(content, filename=path.name, content_type=None).text
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return (
        f"{path.suffix:6}{len(content) / MB:5.1f} MB {len(text):>12,} characters"
        f" {time.process_time() - began:5.1f} s CPU {peak:4} MB peak"
    )


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes,
    ):
        for suffix in FILES:
            path = Path(folder, f"file.{suffix}")
            processes.submit(write, path).result()
            print(processes.submit(measure, path).result(), flush=True)


if __name__ == "__main__":
    main()
