"""Runs turns through faults, and counts the broken promises from the outside's own records.

It exits with 1 if a promise was broken, or if too little happened to show that none was.
"""

import argparse
import sys
from pathlib import Path

import uvloop

from bench.chaos import verdict
from bench.chaos.run import run
from bench.rig.processes import workspace

MOST_CASES_SHOWN = 3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--turns", type=int, default=1000, help="each yes and no comes on top")
parser.add_argument("--between", type=int, default=35, help="the most turns between two blows")
parser.add_argument("--keep", type=Path, help="a folder in which to leave data and logs")
flags = parser.parse_args()

with workspace(flags.keep) as folder:
    record = uvloop.run(run(folder, flags.seed, flags.turns, flags.between))

print(f"\nWhat happened with seed {flags.seed}")
for name, count in sorted(verdict.happenings(record).items()):
    print(f"{count:6} {name}")
print("\nWhat must not")
broken = verdict.broken(record)
for name, cases in broken.items():
    print(f"{len(cases):6} {name}", *cases[:MOST_CASES_SHOWN], sep="\n         ")
if missing := verdict.missing(record):
    print(f"\nThis run proves too little, for want of: {'; '.join(missing)}. Give it more --turns.")
sys.exit(any(broken.values()) or bool(missing))
