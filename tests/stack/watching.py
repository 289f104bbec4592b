"""Waiting on a stack, and watching its processes."""

import contextlib
import time

import psutil

from tests.stack.calls import admin


def eventually(check, seconds=120):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)
    return result


def pids(service, role="worker"):
    """The processes of this role that the service has heard from lately."""
    return {worker.pid for worker in admin(service, "GetStatus").workers if worker.role == role}


def await_workers(service):
    eventually(lambda: pids(service) and pids(service, "trainer"), seconds=240)


def family(pid):
    """A process of ours and all its descendants."""
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def alive(processes):
    return [process for process in processes if _runs(process)]


def kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def _runs(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def actors(service, parent, role="worker"):
    """The live processes of this role. A heartbeat outlasts its process, so only descendants of `parent` count."""
    heard = pids(service, role)
    return alive(process for process in family(parent.pid) if process.pid in heard)
