"""What is done to Tether's own processes and servers. Each blow returns once all are back."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

from bench.rig.deployment import Deployment
from cli.stack.process import Server
from tests.pausing import paused

WORKERS = 2
PAUSE_SECONDS = 8


class Target:
    def __init__(self, deployed: Deployment) -> None:
        self._deployed = deployed
        with ThreadPoolExecutor() as starting:
            api = starting.submit(deployed.api)
            self._workers = list(starting.map(lambda _: deployed.worker(), range(WORKERS)))
            self._api = api.result()

    def check(self) -> None:
        """Raises if a process has died of a blow that was not aimed at it."""
        for process in (self._api, *self._workers):
            process.check()

    def kill_a_worker(self) -> None:
        self._workers.pop(0).stop(signal.SIGKILL)
        self._workers.append(self._deployed.worker())

    def stop_a_worker(self) -> None:
        self._workers.pop(0).stop(signal.SIGTERM)
        self._workers.append(self._deployed.worker())

    def kill_every_worker(self) -> None:
        while self._workers:
            self._workers.pop().stop(signal.SIGKILL)
        with ThreadPoolExecutor() as starting:
            self._workers += starting.map(lambda _: self._deployed.worker(), range(WORKERS))

    def kill_the_api(self) -> None:
        self._api.stop(signal.SIGKILL)
        self._api = self._deployed.api()

    def restart_postgres(self) -> None:
        self._deployed.postgres.restart()

    def crash_postgres(self) -> None:
        self._deployed.postgres.restart(crash=True)

    def restart_temporal(self) -> None:
        self._deployed.temporal.restart()

    def kill_temporal(self) -> None:
        self._deployed.temporal.server.stop(signal.SIGKILL)
        self._deployed.temporal.server.start()

    def pause_a_worker(self) -> None:
        _pause(self._workers[0])

    def pause_the_api(self) -> None:
        _pause(self._api)

    def pause_postgres(self) -> None:
        _pause(self._deployed.postgres.server)

    def pause_temporal(self) -> None:
        _pause(self._deployed.temporal.server)


def _pause(process: Server) -> None:
    with paused(process.pid):
        time.sleep(PAUSE_SECONDS)


# Only these lose a model call: with the worker that made it, or with the scratch that held it.
KILLS = {
    "a worker killed": Target.kill_a_worker,
    "every worker killed": Target.kill_every_worker,
    "Postgres crashed": Target.crash_postgres,
}
# These can fall between a messenger's taking a message and Tether's noting that it has.
LOSING_A_SENDER = ("a worker killed", "every worker killed", "a worker paused")
BLOWS = KILLS | {
    "a worker stopped": Target.stop_a_worker,
    "the API killed": Target.kill_the_api,
    "Postgres restarted": Target.restart_postgres,
    "Temporal restarted": Target.restart_temporal,
    "Temporal killed": Target.kill_temporal,
    "a worker paused": Target.pause_a_worker,
    "the API paused": Target.pause_the_api,
    "Postgres paused": Target.pause_postgres,
    "Temporal paused": Target.pause_temporal,
}
