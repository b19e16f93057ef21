"""`tether api` and `tether worker` as real processes, with their logs."""

import asyncio
import json
import re
import socket
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.cli.shell import TETHER
from tests.product import environment, eventually


@dataclass(frozen=True)
class Running:
    process: asyncio.subprocess.Process
    log: Path

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    async def says(self, pattern):
        async def found():
            assert self.process.returncode is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return await eventually(found)


@asynccontextmanager
async def running(settings, folder, *arguments):
    log = folder / f"{arguments[0]}.log"
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            TETHER, *arguments, env=environment(settings), cwd=folder, stdout=output, stderr=output
        )
    try:
        yield Running(process, log)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def samples(response):
    """{(name, *label values): value}, of Tether's own metrics."""
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
        if sample.name.startswith("tether_")
    }
