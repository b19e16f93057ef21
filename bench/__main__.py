"""Two workloads in Tether and in three frameworks, side by side.

The last line of standard output is JSON: for each workload, each figure by system.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from bench.rig import frameworks
from bench.rig.figures import Figures, Round, figures
from bench.rig.load import TAIL_SECONDS, System, measure, warm_up
from bench.rig.processes import workspace
from bench.rig.report import table
from bench.rig.stand_ins import StandIns, stand_ins
from bench.rig.workloads import WORKLOADS, Workload
from bench.turn import tether

SYSTEMS = ("tether", *frameworks.NAMES)
COMPARED = ("waiting", "streamed")
REPEATED = "waiting"
BUDGET_SECONDS = 570
STOPPING_SECONDS = 3
ROUND_MARGIN = 1.3  # A round is repeated if there is time for it to take this much longer.


@dataclass
class Comparison:
    """Each round has fresh processes and servers, and nothing else runs beside them. So no
    system pays for another's idling, or for turns that an earlier round left open."""

    folder: Path
    outside: StandIns
    workloads: dict[str, Workload]
    deadline: float
    rounds: dict[tuple[str, str], list[Round]] = field(default_factory=lambda: defaultdict(list))

    def run(self, systems: list[str], most_rounds: int) -> None:
        """Every workload once, then more rounds of one while time is left."""
        runs = [(name, system) for name in self.workloads for system in systems]
        took = {run: self._round(*run, runs_left=len(runs) - done) for done, run in enumerate(runs)}
        for number in range(most_rounds - 1 if REPEATED in self.workloads else 0):
            first = number % len(systems)  # Each goes first in turn, so drift falls on all alike.
            for system in systems[first:] + systems[:first]:
                if self._seconds_left() > took[REPEATED, system] * ROUND_MARGIN:
                    self._round(REPEATED, system, runs_left=1)

    def _round(self, name: str, system: str, runs_left: int) -> float:
        began, workload = time.monotonic(), self.workloads[name]
        with self._start(system, workload) as running:
            warm_up(running, self.outside, workload)
            limit = min(workload.limit_seconds, self._share(runs_left))
            result = measure(running, self.outside, replace(workload, limit_seconds=limit))
        self.rounds[name, system].append(result)
        took = time.monotonic() - began
        answered = f"{len(result.latencies)} of {result.sent}"
        print(f"{name}, {system}: {answered} answered, in {took:.0f} s all told", file=sys.stderr)
        return took

    def _start(self, system: str, workload: Workload) -> AbstractContextManager[System]:
        folder = Path(tempfile.mkdtemp(prefix=f"{system}-", dir=self.folder))
        if system == "tether":
            return tether(folder, self.outside, workload.turns)
        return frameworks.framework(system, folder, self.outside)

    def _share(self, runs_left: int) -> float:
        """Of the time left, so that a system that hangs cannot overrun or starve the others."""
        return max(self._seconds_left() / runs_left - TAIL_SECONDS - STOPPING_SECONDS, 1)

    def _seconds_left(self) -> float:
        return self.deadline - time.monotonic()


def by_figure(systems: dict[str, Figures]) -> dict[str, dict[str, object]]:
    return {
        figure.name: {name: getattr(each, figure.name) for name, each in systems.items()}
        for figure in fields(Figures)
    }


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=COMPARED)
    parser.add_argument("--turns", type=int, help="instead of each workload's own number")
    parser.add_argument("--rounds", type=int, default=5, help=f"of `{REPEATED}`, at most")
    parser.add_argument("--seconds", type=float, default=BUDGET_SECONDS, help="for the whole run")
    parser.add_argument("--limit", type=float, help="seconds, instead of each workload's own limit")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
    return parser.parse_args()


def main() -> None:
    flags = arguments()
    deadline = time.monotonic() + flags.seconds
    sizes = {"turns": flags.turns, "limit_seconds": flags.limit}
    given = {name: size for name, size in sizes.items() if size}
    workloads = {name: replace(WORKLOADS[name], **given) for name in flags.workloads}
    if flags.systems != ["tether"]:
        frameworks.install()
    with workspace(flags.keep) as folder, stand_ins(folder) as outside:
        comparison = Comparison(folder, outside, workloads, deadline)
        comparison.run(flags.systems, flags.rounds)
    summary = {}
    for name, workload in workloads.items():
        systems = {system: figures(comparison.rounds[name, system]) for system in flags.systems}
        print(f"\n{name}: {workload}\n{table(systems)}")
        summary[name] = by_figure(systems)
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
