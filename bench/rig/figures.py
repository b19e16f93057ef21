"""What a workload cost a system, added up over any number of rounds."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from bench.rig.provider import Record
from bench.rig.workloads import MODEL_CALLS_A_TURN


@dataclass
class Round:
    sent: int
    latencies: list[float] = field(default_factory=list)  # Of the right answers, in seconds.
    first_tokens: list[float] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)  # By kind.
    cpu_seconds: Counter[str] = field(default_factory=Counter)  # By process.
    peak_mb: Counter[str] = field(default_factory=Counter)
    provider: Record = field(default_factory=Record)


@dataclass(frozen=True)
class Figures:
    """CPU is per turn sent, so for a system that left turns unfinished it is a lower bound."""

    sent: int
    answered: int
    failures: dict[str, int]
    model_calls: int
    model_calls_needed: int
    most_model_calls_at_once: int
    first_token_ms: dict[str, int] | None
    latency_ms: dict[str, int] | None
    peak_mb: int
    peak_mb_by_process: dict[str, int]
    cpu_ms_per_turn: float
    cpu_ms_by_process: dict[str, float]
    cpu_ms_by_round: list[float]


def figures(rounds: list[Round]) -> Figures:
    sent = sum(each.sent for each in rounds)
    cpu = sum((each.cpu_seconds for each in rounds), Counter())
    memory = max((each.peak_mb for each in rounds), key=Counter.total)
    return Figures(
        sent=sent,
        answered=sum(len(each.latencies) for each in rounds),
        failures=dict(sum((each.failures for each in rounds), Counter())),
        model_calls=sum(each.provider.calls for each in rounds),
        model_calls_needed=sent * MODEL_CALLS_A_TURN,
        most_model_calls_at_once=max(each.provider.most_in_flight for each in rounds),
        first_token_ms=_percentiles([wait for each in rounds for wait in each.first_tokens]),
        latency_ms=_percentiles([wait for each in rounds for wait in each.latencies]),
        peak_mb=round(memory.total()),
        peak_mb_by_process={name: round(mb) for name, mb in memory.items()},
        cpu_ms_per_turn=_ms(cpu.total() / sent),
        cpu_ms_by_process={name: _ms(seconds / sent) for name, seconds in cpu.items()},
        cpu_ms_by_round=[_ms(each.cpu_seconds.total() / each.sent) for each in rounds],
    )


def _ms(seconds: float) -> float:
    return round(1000 * seconds, 1)


def _percentiles(seconds: list[float]) -> dict[str, int] | None:
    if not seconds:
        return None
    points = seconds if len(seconds) > 1 else seconds * 2  # `quantiles` refuses a single point.
    cuts = statistics.quantiles(points, n=100, method="inclusive")
    return {f"p{percentile}": round(1000 * cuts[percentile - 1]) for percentile in (50, 95)}
