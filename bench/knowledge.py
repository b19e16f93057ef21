"""Search time at 10,000 and 100,000 chunks, and the memory that indexing a 25 MB upload takes.

It drives a real `tether up` over HTTP. The text is made up, with word frequencies by Zipf's law;
a question is six words of some sentence of it. With --dimensions, the played provider embeds.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import accumulate
from pathlib import Path

import httpx2
import psutil
from dotenv import dotenv_values

from tests.peers.provider import played_provider
from tether.plumbing.settings import MB

LIBRARY_SIZES = (10_000, 100_000)
UPLOAD_BYTES = 25 * MB - 2_000
QUESTIONS = 200
VOCABULARY = 50_000
STOP_WORDS = 50  # The commonest words of a language are never indexed.
LETTERS = {
    "en": ("bcdfghklmnprstvw", "aeiou"),
    "ru": ("бвгдзклмнпрстхчш", "аеиоуя"),
    "ka": ("ბგდვზთკლმნპრსტქშცხ", "აეიოუ"),
}


class Writer:
    def __init__(self, language: str) -> None:
        self._chance = chance = random.Random(1)
        consonants, vowels = LETTERS[language]
        syllables = [c + v + end for c in consonants for v in vowels for end in ("", consonants[9])]
        self._words = [
            "".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(VOCABULARY)
        ]
        self._odds = list(accumulate(1 / (STOP_WORDS + rank) for rank in range(VOCABULARY)))
        self._openings: list[str] = []

    def _sentence(self) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._odds, k=12)) + "."

    def paragraph(self) -> bytes:
        """Too long to share a chunk with the next."""
        text = " ".join(self._sentence() for _ in range(7))
        self._openings.append(" ".join(text.split()[:6]))
        return f"{text}\n\n".encode()

    def file(self, most_chunks: int) -> bytes:
        written = bytearray()
        for _ in range(most_chunks):
            if len(written) > UPLOAD_BYTES:
                break
            written += self.paragraph()
        return bytes(written)

    def questions(self) -> list[str]:
        return self._chance.sample(self._openings, QUESTIONS)


@asynccontextmanager
async def running(settings: dict[str, str]) -> AsyncIterator[tuple[httpx2.AsyncClient, int]]:
    """A tenant's client for a fresh stack, and the id of the process with its API and worker."""
    with tempfile.TemporaryDirectory(prefix="tether-bench-") as folder:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TETHER", "OPENAI"))}
        process = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("tether"), "up", "--port", "0", "--data-dir", folder),
            cwd=folder,
            env=inherited | settings,
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            assert process.stdout
            await process.stdout.readuntil(b"Tether is running")
            local = dotenv_values(Path(folder, "local.env"))
            async with httpx2.AsyncClient(
                base_url=str(local["TETHER_URL"]),
                headers={"X-Api-Key": str(local["TETHER_ADMIN_KEY"])},
                timeout=120,
                trust_env=False,
            ) as http:
                made = await http.post("/v1/admin/tenants", json={"name": "Bench", "plan": "scale"})
                http.headers["X-Api-Key"] = made.raise_for_status().json()["secret_key"]
                yield http, process.pid
        finally:
            process.terminate()
            await process.communicate()


def resident(pid: int) -> int:
    """Tether's own processes: the API with its worker, and the one that cuts the upload."""
    tether = psutil.Process(pid)
    total: int = tether.memory_info().rss
    for child in tether.children():
        with suppress(psutil.Error):
            if "tether.knowledge.cutting" in child.cmdline():
                total += child.memory_info().rss
    return total


async def index(http: httpx2.AsyncClient, pid: int, content: bytes) -> int:
    began, before = time.monotonic(), resident(pid)
    peak = before

    async def watch() -> None:
        nonlocal peak
        while True:
            peak = max(peak, resident(pid))
            await asyncio.sleep(0.05)

    watching = asyncio.create_task(watch())
    document = (await http.post("/v1/knowledge", files={"file": ("big.txt", content)})).json()
    while document["status"] == "indexing":
        await asyncio.sleep(1)
        document = (await http.get(f"/v1/knowledge/{document['id']}")).json()
    watching.cancel()
    assert document["status"] == "ready", document["reason"]
    print(
        f"indexed {len(content) / MB:4.1f} MB as {document['chunks']:,} chunks"
        f" in {time.monotonic() - began:.0f} s: {before // MB} MB before, {peak // MB} MB at peak",
        flush=True,
    )
    return int(document["chunks"])


async def search(http: httpx2.AsyncClient, questions: list[str], chunks: int) -> None:
    times, found = [], 0
    for question in questions:
        began = time.perf_counter()
        response = await http.post("/v1/knowledge/search", json={"query": question})
        times.append((time.perf_counter() - began) * 1000)
        found += any(question in hit["text"] for hit in response.json()["results"])
    print(
        f"search in {chunks:,} chunks: median {statistics.median(times):.1f} ms,"
        f" 95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms,"
        f" {found} of {len(questions)} found",
        flush=True,
    )


async def main(language: str, dimensions: int | None) -> None:
    writer, chunks = Writer(language), 0
    async with played_provider() as provider:
        model = f"embed-{dimensions}"
        embedding = {
            "TETHER_MODEL_BASE_URL": provider.url,
            "TETHER_EMBEDDING_MODEL": model,
            "TETHER_MODEL_PRICES": json.dumps({model: {"input": 0.02}}),
        }
        async with running(embedding if dimensions else {}) as (http, pid):
            for size in LIBRARY_SIZES:
                while chunks < size:
                    chunks += await index(http, pid, writer.file(size - chunks))
                await search(http, writer.questions(), chunks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=LETTERS, default="en")
    parser.add_argument("--dimensions", type=int, help="search by vectors of this size too")
    asyncio.run(main(**vars(parser.parse_args())))
