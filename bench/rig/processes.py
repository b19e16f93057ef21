"""Starting the processes under measurement, and reading what they use."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from cli.stack.process import Server

ROOT = Path(__file__).parents[2]
SAMPLE_SECONDS = 0.05


@contextmanager
def workspace(keep: Path | None = None) -> Iterator[Path]:
    """A folder for data and logs. It is removed afterwards, unless it is a new one in `keep`."""
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield Path(tempfile.mkdtemp(dir=keep.absolute()))
    else:
        with tempfile.TemporaryDirectory(prefix="tether-bench-") as folder:
            yield Path(folder)


def process(
    log: Path,
    command: Sequence[str | Path],
    ready: Callable[[], bool],
    variables: Mapping[str, str] | None = None,
) -> Server:
    """It sees these variables alone, and no `.env`, so a key that costs money cannot reach it."""
    log.parent.mkdir(parents=True, exist_ok=True)
    environment = {"PATH": os.defpath, "PYTHONPATH": str(ROOT), **(variables or {})}
    options = {"cwd": log.parent, "env": environment}
    return Server(
        log.stem, command, log=log, ready=ready, stop_signal=signal.SIGKILL, options=options
    )


def cpu_seconds(pid: int) -> float:
    """User and system time of a process and of its children, living or ended."""
    parent = psutil.Process(pid)
    total = 0.0
    for member in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            used = member.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total


def resident_mb(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 2**20


def family_mb(pid: int) -> float:
    """A process's resident memory, and what its children hold besides their shared pages."""
    total = resident_mb(pid)
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            memory = child.memory_info()
            total += (memory.rss - getattr(memory, "shared", 0)) / 2**20  # Only Linux tells.
    return total


@contextmanager
def peak_growth_mb(pids: Sequence[int]) -> Iterator[Callable[[], float]]:
    """How far these processes, with their children, rose above the memory that they began with."""
    parents, done = [psutil.Process(pid) for pid in pids], threading.Event()

    def held() -> float:
        total = 0.0
        for parent in parents:
            for member in (parent, *parent.children()):
                with suppress(psutil.NoSuchProcess):
                    total += member.memory_info().rss / 2**20
        return total

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            samples.append(held())

    samples, watcher = [held()], threading.Thread(target=watch)
    watcher.start()
    try:
        yield lambda: max(samples) - samples[0]
    finally:
        done.set()
        watcher.join()
        samples.append(held())
