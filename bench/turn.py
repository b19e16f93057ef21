"""What one turn costs in Tether alone, process by process: model, two parallel tools, model."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvloop

from bench.rig.deployment import deployment, tool
from bench.rig.load import Figures, System, measure
from bench.rig.processes import workspace
from bench.rig.stand_ins import TOOLS, StandIns, stand_ins

CUSTOMERS = 100
WARM_UP_TURNS = 20


@contextmanager
def tether(folder: Path, outside: StandIns, *, apart: bool) -> Iterator[System]:
    with deployment(folder, outside.provider_url) as deployed:
        if apart:
            own = {"API": deployed.api().pid, "worker": deployed.worker().pid}
        else:
            own = {"API and worker": deployed.up().pid}
        servers = {
            "Postgres": deployed.postgres.server.pid,
            "Temporal": deployed.temporal.server.pid,
            "stand-ins": outside.pid,
        }
        tenant = deployed.tenant([tool(name, outside.host_url) for name in TOOLS])
        customers = [tenant.customer(str(number)) for number in range(CUSTOMERS)]
        yield System(deployed.url, own, servers, lambda order: customers[order % CUSTOMERS])


def show(figures: Figures) -> None:
    print(f"{'':16}{'CPU ms':>8}{'peak MB':>9}")
    for name in figures.cpu:
        memory = f"{figures.peak_mb[name]:9.0f}" if name in figures.peak_mb else ""
        print(f"{name:16}{figures.cpu_ms(name):8.1f}{memory}")
    print(f"{'sum':16}{figures.cpu_ms():8.1f}")
    print(
        f"p50 {figures.latency_ms(50):.0f} ms, p95 {figures.latency_ms(95):.0f} ms,"
        f" {figures.turns_a_second:.1f} turns a second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--apart", action="store_true", help="`tether api` and `tether worker`")
    parser.add_argument("--model-seconds", type=float, default=0, help="each model call's delay")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
    flags = parser.parse_args()
    with (
        workspace(flags.keep) as folder,
        stand_ins(folder) as outside,
        tether(folder / "tether", outside, apart=flags.apart) as system,
    ):
        uvloop.run(measure(system, WARM_UP_TURNS, flags.concurrency))
        outside.delay_model(flags.model_seconds)
        print(f"{flags.turns} turns, {flags.concurrency} at once. Ids: {system.own}", flush=True)
        show(uvloop.run(measure(system, flags.turns, flags.concurrency)))


if __name__ == "__main__":
    main()
