"""One turn (model, two parallel tools, model) in Tether and in three frameworks, side by side.

The last line of standard output is JSON: each one's CPU milliseconds a turn, over all processes.
"""

import argparse
import json
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import uvloop

from bench.rig import frameworks
from bench.rig.load import Figures, System, measure
from bench.rig.processes import workspace
from bench.rig.stand_ins import stand_ins
from bench.turn import WARM_UP_TURNS, tether

CONCURRENCY = 8
SLOW_MODEL_SECONDS = 2

Results = dict[str, Figures]


def interleave(systems: dict[str, System], rounds: int, turns: int, concurrency: int) -> Results:
    """The systems take turns, and each round another goes first, so drift falls on all alike."""
    results: Results = defaultdict(Figures)
    names = list(systems)
    for round in range(rounds):
        print(f"Round {round + 1} of {rounds}, {concurrency} at once", file=sys.stderr)
        first = round % len(names)
        for name in names[first:] + names[:first]:
            uvloop.run(measure(systems[name], turns, concurrency, results[name]))
    return results


def show(title: str, results: Results) -> None:
    print(f"\n{title}")
    print(f"{'':24}{'p50 ms':>8}{'p95 ms':>8}{'turns/s':>9}{'peak MB':>9}{'CPU ms':>8}")
    for name, figures in results.items():
        shares = ", ".join(f"{process} {figures.cpu_ms(process):.0f}" for process in figures.cpu)
        print(
            f"{name:24}{figures.latency_ms(50):8.0f}{figures.latency_ms(95):8.0f}"
            f"{figures.turns_a_second:9.1f}{figures.peak_mb.total():9.0f}{figures.cpu_ms():8.1f}"
            f"  ({shares})",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--turns", type=int, default=40, help="in a round, for each system")
    parser.add_argument("--crowd", type=int, default=200, help="turns at once on the slow model")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
    flags = parser.parse_args()
    frameworks.install()
    with workspace(flags.keep) as folder, stand_ins(folder) as outside, ExitStack() as running:
        starting = {"tether": tether(folder / "tether", outside, apart=False)} | {
            name: frameworks.framework(name, folder / name, outside) for name in frameworks.NAMES
        }
        systems = {name: running.enter_context(each) for name, each in starting.items()}
        interleave(systems, 1, WARM_UP_TURNS, CONCURRENCY)

        few = max(flags.turns // 8, 2)
        show("One turn at a time", interleave(systems, flags.rounds, few, 1))
        loaded = interleave(systems, flags.rounds, flags.turns, CONCURRENCY)
        show(f"{CONCURRENCY} turns at once", loaded)
        outside.delay_model(SLOW_MODEL_SECONDS)
        crowded = interleave(systems, 1, flags.crowd, flags.crowd)
        show(f"{flags.crowd} turns at once, {SLOW_MODEL_SECONDS} s for each model call", crowded)
    cpu_ms = {name: round(figures.cpu_ms(), 1) for name, figures in loaded.items()}
    print(json.dumps({"cpu_ms_per_turn": cpu_ms}))


if __name__ == "__main__":
    main()
