"""Playtell beside a gRPC service with Vowpal Wabbit, on simulated players. Run it on an idle machine.

Exits with 1 if a target is missed.
"""

import argparse
import operator

import uvloop
from rich.console import Console
from rich.table import Table

from benchmarks.speed import artmap, baseline, commands, serving, systems
from benchmarks.speed.play import Play, Shape

_TESTS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}
# By figure: a bound on ours, or on its ratio to the baseline's if it ends in ×.
TARGETS = {
    "learned/s, new": "≥ 2×",
    "learned/s, mature": "≥ 2×",
    "log-loss, new": "< 1×",
    "log-loss, mature": "< 1×",
    "log bytes, saturated": "≤ 600",
    "log bytes, 2,000/s": "≤ 600",
    "Redis KB a player": "≤ 32",
    "Predict 1 ms, idle, p50": "≤ 1×",
    "Predict 1 ms, idle, p99": "< 3",
    "Predict 64 ms, idle, p50": "≤ 0.5×",
    "Predict 1 ms, beside 10,000/s, p99": "< 10",
    "Predict 1 ms, overloaded, p99": "< 16",
    "fuzzy ARTMAP µs, fit": "≤ 0.1×",
    "fuzzy ARTMAP µs, predict": "≤ 0.1×",
    "evaluate, rows/s": "≥ 2×",
    "evaluate LOG, s": "< 20",
    "--help, s": "< 0.3",
    "serve until ready, s": "< 10",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=10, help="of each latency run")
    parser.add_argument("--rows", type=int, default=1_000_000, help="for `evaluate`")
    parser.add_argument("--log", help="a log of your own to time `evaluate` on; the target is for 55,000 rows")
    arguments = parser.parse_args()
    shape = Shape(players=arguments.players)
    sample = Play(shape, seed=0)
    rate = baseline.best_rate(shape.actions, [sample.observations().columns for _ in range(200)])

    with systems.ours(shape) as playtell, systems.baseline(shape, rate) as wabbit:
        ours, theirs = uvloop.run(serving.measure([playtell, wabbit], shape, arguments.seconds))
    print("The services are measured; now the commands.", flush=True)
    for name, figure in zip(("fit", "predict"), artmap.measure(), strict=True):
        ours[f"fuzzy ARTMAP µs, {name}"], theirs[f"fuzzy ARTMAP µs, {name}"] = figure[1:3]
    ours["evaluate, rows/s"], theirs["evaluate, rows/s"] = commands.evaluate_rates(shape, arguments.rows, rate)
    if arguments.log:
        ours["evaluate LOG, s"] = commands.seconds("evaluate", arguments.log)
    ours["--help, s"], ours["serve until ready, s"] = commands.help_seconds(), commands.second_start_seconds()
    raise SystemExit(0 if report(ours, theirs, rate) else 1)


def report(ours: dict[str, float], theirs: dict[str, float], rate: float) -> bool:
    caption = f"Simulated players. Vowpal Wabbit's rate was swept, to {rate}. Fuzzy ARTMAP's baseline is artlib."
    table, all_met = Table("", "Playtell", "baseline", "ratio", "target", "", caption=caption), True
    for name, figure in ours.items():
        ratio = figure / theirs[name] if theirs.get(name) else None
        verdict = ""
        if target := TARGETS.get(name, ""):
            test, bound = target.split()
            met = _TESTS[test](ratio if bound.endswith("×") else figure, float(bound.rstrip("×")))
            verdict, all_met = "met" if met else "MISSED", all_met and met
        table.add_row(name, _shown(figure), _shown(theirs.get(name)), _shown(ratio), target, verdict)
    Console(width=110).print(table)
    return all_met


def _shown(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.0f}" if figure >= 100 else f"{figure:#.3g}"


if __name__ == "__main__":
    main()
