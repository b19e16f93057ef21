"""A server process that never outlives the process that started it."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import SystemRandom
from typing import Any, Self

import psutil

from tether.plumbing.errors import Misconfigured

HOST = "127.0.0.1"
# Below those that the system gives to outgoing connections, which could take a stopped server's.
PORTS = range(10_000, 32_768)
STARTS = 3
START_SECONDS = 120
STOP_SECONDS = 20

# Its input closes when we die, even by `kill -9`; a line dismisses it. Unlike Linux's parent-death
# signal, this works on macOS too and does not fire when the starting thread ends.
WATCHDOG = 'read dismissed || kill -s "$1" "$2"'


class Server:
    """Started on entry and stopped on exit. `options` go to `subprocess.Popen`."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        log: Path,
        ready: Callable[[], bool],
        stop_signal: signal.Signals = signal.SIGTERM,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self._name = name
        self._command = command
        self._log = log
        self._note = log.with_suffix(".pid")
        self._ready = ready
        self._stop_signal = stop_signal
        self._options = options or {}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        """Temporal chooses ports of its own, and another program may take one before it does."""
        for starts_left in reversed(range(STARTS)):
            try:
                self._start()
                return
            except Misconfigured:
                said = self._log.read_text(errors="replace").lower()
                if not (starts_left and "address already in use" in said):
                    raise

    def _start(self) -> None:
        # Sessions of their own keep Ctrl-C from the servers until Tether has drained.
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        stop = self._stop_signal.name.removeprefix("SIG")
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, "watchdog", stop, str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            self._note.write_text(f"{self.pid} {psutil.Process(self.pid).create_time()}")
            self._wait_until_ready()
        except BaseException:
            self.stop()
            raise

    def stop(self, by: signal.Signals | None = None) -> None:
        self._process.send_signal(by or self._stop_signal)
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._watchdog.returncode is None:
            self._watchdog.communicate(b"\n")
        self._note.unlink(missing_ok=True)

    def check(self) -> None:
        """Raises if the server has ended."""
        if self._process.poll() is not None:
            last = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise Misconfigured(f"{self._name} stopped ({last}). Its log is {self._log}.")

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._ready():
            self.check()
            if time.monotonic() > deadline:
                raise Misconfigured(
                    f"{self._name} did not start in {START_SECONDS} s. Its log is {self._log}."
                )
            time.sleep(0.05)


def end_leftovers(folder: Path) -> None:
    """After a `kill -9`, servers may still be stopping, or may have lost their watchdogs too."""
    for note in folder.glob("*.pid"):
        with suppress(psutil.Error, ValueError):
            pid, started = note.read_text().split()
            process = psutil.Process(int(pid))
            if process.create_time() == float(started):  # Otherwise the id has been reused.
                process.send_signal(signal.SIGINT)
                deadline = time.monotonic() + STOP_SECONDS
                while process.status() != psutil.STATUS_ZOMBIE:
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def kept_port(file: Path) -> int:
    """The port noted in `file` while it is free, so that addresses survive a restart."""
    noted = file.read_text().strip() if file.exists() else ""
    for port in chain([int(noted)] if noted.isdecimal() else [], SystemRandom().sample(PORTS, 100)):
        with suppress(OSError, OverflowError), socket.create_server((HOST, port)):
            break
    file.write_text(str(port))
    return port
