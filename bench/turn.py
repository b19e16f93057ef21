"""What a workload costs in Tether alone, process by process, and whether its ledger is right."""

import argparse
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import httpx2

from bench.rig.deployment import PRICE, Tenant, deployment, tool
from bench.rig.figures import figures
from bench.rig.load import System, measure, warm_up
from bench.rig.processes import cpu_seconds, workspace
from bench.rig.provider import Record
from bench.rig.report import table
from bench.rig.stand_ins import StandIns, stand_ins
from bench.rig.workloads import TOOLS, WORKLOADS

CUSTOMERS = 100  # Of each tenant.
TURNS_A_TENANT = 200  # A tenant may have only 250 open.


@dataclass(frozen=True, kw_only=True)
class Tether(System):
    tenants: list[Tenant]

    def ledger_usd(self) -> float:
        with httpx2.Client(base_url=self.url, timeout=60, trust_env=False) as http:
            keys = ({"X-Api-Key": tenant.secret_key} for tenant in self.tenants)
            usages = (http.get("/v1/usage", headers=key).raise_for_status().json() for key in keys)
            return sum(float(usage["spend_usd"]) for usage in usages)


@contextmanager
def tether(folder: Path, outside: StandIns, turns: int, *, apart: bool = False) -> Iterator[Tether]:
    with deployment(folder, outside.provider_url) as deployed:
        if apart:
            own = {"API": deployed.api().pid, "worker": deployed.worker().pid}
        else:
            own = {"API and worker": deployed.up().pid}
        servers = {
            "Postgres": deployed.postgres.server.pid,
            "Temporal": deployed.temporal.server.pid,
        }
        tools = [tool(name, outside.host_url) for name in TOOLS]
        tenants = [deployed.tenant(tools) for _ in range(math.ceil(turns / TURNS_A_TENANT))]
        customers = [each.customer(str(number)) for number in range(CUSTOMERS) for each in tenants]

        def headers(order: int) -> dict[str, str]:
            return customers[order % len(customers)]

        yield Tether(deployed.url, own, servers, headers, tenants=tenants)


def bill_usd(record: Record) -> float:
    return (record.input_tokens * PRICE["input"] + record.output_tokens * PRICE["output"]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--turns", type=int, help="instead of the workload's own number")
    parser.add_argument("--apart", action="store_true", help="`tether api` and `tether worker`")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
    flags = parser.parse_args()
    workload = WORKLOADS[flags.workload]
    workload = replace(workload, turns=flags.turns or workload.turns)
    with (
        workspace(flags.keep) as folder,
        stand_ins(folder) as outside,
        tether(folder / "tether", outside, workload.turns, apart=flags.apart) as system,
    ):
        warm_up(system, outside, workload)
        spent, played = system.ledger_usd(), cpu_seconds(outside.pid)
        print(f"{workload}\nIds: {system.processes}", flush=True)
        result = measure(system, outside, workload)
        print(table({"tether": figures([result])}), flush=True)
        played, spent = cpu_seconds(outside.pid) - played, system.ledger_usd() - spent
    print(f"The stand-ins took another {1000 * played / workload.turns:.1f} CPU ms a turn.")
    print(f"The ledger has ${spent:.6f}; the provider billed ${bill_usd(result.provider):.6f}.")


if __name__ == "__main__":
    main()
