"""CPU time and peak memory of reading a 25 MB file of each format, each in a process of its own.

Name formats to measure only those: `python -m bench.readers pdf xlsx`.
"""

import io
import random
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from email.message import EmailMessage
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from zipfile import ZipFile

from tests.readers.files import archive, docx, pdf, saved, writing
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


def workbook() -> bytes:
    """A library would take minutes to write the rows, so it gives only the parts around them."""
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, "Code")
    with ZipFile(file) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    strings = lines("<si><t>{s}</t></si>", 54 * MB)
    rows = "".join(
        f'<row><c><v>{n}</v></c><c><v>{n}.5</v></c><c t="s"><v>{n}</v></c>'
        f'<c t="s"><v>{n + 1}</v></c></row>'
        for n in range(1, strings.count("<si>"), 2)
    )
    for name, end, added in (
        ("xl/sharedStrings.xml", "</sst>", strings),
        ("xl/worksheets/sheet1.xml", "</sheetData>", rows),
    ):
        parts[name] = parts[name].replace(end.encode(), (added + end).encode())
    return archive(parts)


def deck() -> bytes:
    from pptx import Presentation

    slides, words = Presentation(), sentences()
    for _ in range(500):
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.placeholders[1].text = "\n".join(" ".join(islice(words, 20)) for _ in range(40))
    return saved(slides)


def mail() -> bytes:
    message = EmailMessage()
    message.set_content(lines("{s}.\n\n", SIZE * 73 // 100), cte="base64")
    return bytes(message)


FILES: dict[str, Callable[[], bytes]] = {
    "txt": lambda: lines("{s}.\n\n").encode(),
    "csv": lambda: ("Code,Price,Description\n" + lines("{n},{n}.50,{s}\n")).encode(),
    "html": lambda: lines("<div><p>{s} <b>{n}</b></p></div>\n").encode(),
    "docx": lambda: docx(lines("<p><r><t>{s}</t></r></p>", 2 * SIZE)),
    "pdf": lambda: pdf(*pages()),
    "xlsx": workbook,
    "pptx": deck,
    "eml": mail,
}


def write(path: Path) -> None:
    path.write_bytes(FILES[path.suffix[1:]]())


def measure(path: Path) -> str:
    """Some formats are read by a child process, while its parent holds the file and the text."""
    content = path.read_bytes()
    waiting = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    text = read(content, filename=path.name, content_type=None).text
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    with_child = waiting + len(text.encode()) // 1024 + used[1].ru_maxrss
    peak = max(used[0].ru_maxrss, with_child) // 1024
    seconds = sum(each.ru_utime + each.ru_stime for each in used)
    return (
        f"{path.suffix:6}{len(content) / MB:5.1f} MB {len(text):>12,} characters"
        f" {seconds:5.1f} s CPU {peak:4} MB peak"
    )


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes,
    ):
        for suffix in sys.argv[1:] or FILES:
            path = Path(folder, f"file.{suffix}")
            processes.submit(write, path).result()
            print(processes.submit(measure, path).result(), flush=True)


if __name__ == "__main__":
    main()
