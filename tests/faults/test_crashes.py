from collections import Counter

import psutil

from tests.stack.calls import call
from tests.stack.traffic import Producers, batch, despite_outages, predict, register, status
from tests.stack.watching import actors, alive, await_workers, eventually, family, kill


def test_killing_every_process_in_mid_stream_counts_each_decision_once(start_service):
    service = start_service()
    register(service, "crash")
    with Producers([service], "crash", pause=0.02).running() as producers:
        eventually(lambda: status(service, "crash").learned > 500, seconds=240)
        processes = family(service.process.pid)
        kill(processes)
        service.kill()
        eventually(lambda: not alive(processes))
        before = producers.acknowledged
        service.start()
        eventually(lambda: producers.acknowledged > before + 200)

    assert all(call(service, "Observe", **each.request).duplicate for each in producers.batches[:200])
    call(service, "Flush", game="crash")
    counts = status(service, "crash")
    assert counts.observed == counts.learned == producers.acknowledged
    for player, sent in Counter(player for each in producers.batches for player in each.players).items():
        assert call(service, "GetProfile", player=player).games["crash"].observations == sent


def test_the_stack_replaces_whatever_dies_and_its_children_die_with_it(start_service):
    service = start_service()
    register(service, "mending")
    await_workers(service)

    def named(name):
        return [each for each in alive(family(service.process.pid)) if _name(each) == name]

    losses = [lambda: actors(service, service.process), lambda: named("redis-server"), lambda: named("raylet")]
    for count, victims in enumerate(losses, start=1):
        kill(eventually(victims))
        despite_outages(
            lambda count=count: call(service, "Observe", **batch("mending", ["p"], producer="a", sequence=count))
        )
        assert predict(service, "mending", "p")["observations"] == count
        despite_outages(lambda: call(service, "Flush", game="mending"))
        assert status(service, "mending").learned == count

    processes = family(service.process.pid)
    service.kill()
    eventually(lambda: not alive(processes), seconds=60)


def _name(process):
    try:
        return process.name()
    except psutil.NoSuchProcess:
        return None
