"""A workload's figures as a table, with a column for each system."""

from collections.abc import Iterable

from bench.rig.figures import Figures

COLUMN = 24


def table(systems: dict[str, Figures]) -> str:
    every = systems.values()
    processes = dict.fromkeys(name for each in every for name in each.peak_mb_by_process)

    def shares(columns: list[dict[str, float]]) -> list[str]:
        return [_row(f"  {name}", (each.get(name, "-") for each in columns)) for name in processes]

    lines = [
        _row("", systems),
        _row("turns answered", map(_answered, every)),
        _row("model calls / needed", (f"{f.model_calls} / {f.model_calls_needed}" for f in every)),
        _row("most calls at once", (each.most_model_calls_at_once for each in every)),
        _row("first token p50 / p95 ms", (_waits(each.first_token_ms) for each in every)),
        _row("latency p50 / p95 ms", (_waits(each.latency_ms) for each in every)),
        _row("peak MB", (each.peak_mb for each in every)),
        *shares([each.peak_mb_by_process for each in every]),
        _row("CPU ms a turn", map(_cpu, every)),
        *shares([each.cpu_ms_by_process for each in every]),
    ]
    if any(len(each.cpu_ms_by_round) > 1 for each in every):
        spans = (f"{min(f.cpu_ms_by_round):.0f} to {max(f.cpu_ms_by_round):.0f}" for f in every)
        lines.append(_row("  from round to round", spans))
    lines += [
        f"FAILED in {name}, {turns} of {each.sent} turns: {kind}"
        for name, each in systems.items()
        for kind, turns in each.failures.items()
    ]
    return "\n".join(lines)


def _row(label: str, cells: Iterable[object]) -> str:
    return f"{label:{COLUMN}}" + "".join(f"{cell:>{COLUMN}}" for cell in cells)


def _answered(figures: Figures) -> str:
    return f"{'FAILED: ' if figures.failures else ''}{figures.answered} of {figures.sent}"


def _cpu(figures: Figures) -> str:
    return f"{'at least ' if figures.failures else ''}{figures.cpu_ms_per_turn}"


def _waits(percentiles: dict[str, int] | None) -> str:
    return " / ".join(map(str, percentiles.values())) if percentiles else "-"
