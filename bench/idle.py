"""What an idle instance would be billed by Temporal Cloud, by the server's own count of actions."""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from bench.rig.deployment import deployment

MONTH_SECONDS = 30 * 24 * 3600


def actions(metrics_url: str) -> Counter[str]:
    counted: Counter[str] = Counter()
    for family in text_string_to_metric_families(httpx2.get(metrics_url, trust_env=False).text):
        for sample in family.samples:
            if family.name == "action" and sample.labels["namespace"] == "default":
                counted[sample.labels["action_type"]] += int(sample.value)
    return counted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=300)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder, deployment(Path(folder), None) as deployed:
        deployed.api()
        deployed.worker()
        deployed.worker()
        time.sleep(5)  # The server publishes its counts a little late.
        before = actions(deployed.temporal.metrics_url)
        time.sleep(seconds)
        made = actions(deployed.temporal.metrics_url) - before
    print(f"In {seconds} s: {dict(made)}")
    print(f"In 30 days: {made.total() * MONTH_SECONDS // seconds:,}")


if __name__ == "__main__":
    main()
