"""How long the stack takes to start and to mend, and what it uses when idle: python -m benchmarks.recovery

Fails if a second start takes over 10 s, or learning resumes more than 5 s after a worker's death.
"""

import tempfile
import time
from collections.abc import Callable

from playtell_cli.stack import Service, running
from tests.stack.calls import call
from tests.stack.traffic import Producers, batch, despite_outages, predict, register
from tests.stack.watching import actors, alive, await_workers, eventually, family, kill

GAME = "recovery"
TARGETS = {"second start, until learning": 10.0, "worker killed, until learning": 5.0}


def seconds_of(*steps: Callable[[], object]) -> float:
    started = time.monotonic()
    for step in steps:
        step()
    return time.monotonic() - started


def idle_cores(service: Service, seconds: float = 10) -> float:
    processes = alive(family(service.process.pid))
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(seconds)
    return (sum(sum(process.cpu_times()[:2]) for process in processes) - before) / seconds


def measure(service: Service) -> dict[str, float]:
    def learn() -> None:
        despite_outages(lambda: call(service, "Observe", **batch(GAME, ["probe"])))
        despite_outages(lambda: call(service, "Flush", game=GAME, player="probe"))

    register(service, GAME)
    await_workers(service)
    learn()
    figures = {"stop": seconds_of(service.stop), "second start, until answering": seconds_of(service.start)}
    figures["second start, until learning"] = figures["second start, until answering"] + seconds_of(learn)
    await_workers(service)
    time.sleep(5)
    print(f"idle: {idle_cores(service):.2f} cores")

    deaths = []
    with Producers([service], GAME, count=1).running():
        for _ in range(5):
            time.sleep(2)
            kill(eventually(lambda: actors(service, service.process)))
            deaths.append(seconds_of(lambda: predict(service, GAME, "probe"), learn))
    figures["worker killed, until learning"] = max(deaths)
    kill(process for process in alive(family(service.process.pid)) if process.name() == "redis-server")
    figures["Redis killed, until learning"] = seconds_of(learn)
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as data, running(data) as service:
        figures = measure(service)
    for name, seconds in figures.items():
        print(f"{name}: {seconds:.1f} s")
    if missed := [name for name, most in TARGETS.items() if figures[name] > most]:
        raise SystemExit(f"missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
