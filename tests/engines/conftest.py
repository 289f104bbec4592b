"""Each client, built once and running under a German locale."""

import contextlib
import functools
import os
import sys
import uuid

import pytest

import playtell
from playtell_cli.stack import running
from tests.engines import builds, godot3
from tests.engines.builds import DRIVERS, SDK, MissingToolchain, program, run
from tests.engines.relay import Relay
from tests.engines.remote import Remote
from tests.skipping import skip_outside_ci

RUNTIMES = ["python", "dotnet", "mono", "mono-unthreaded", "cpp", "godot3"]
SPEC = """
actions: [attack, heal, flee]
features: {health: {min: 0, max: 100}, in_cover: bool, weapon: [rifle, bow, épée]}
factors: {damage: {traits: {risk_appetite: 1}}, enemy: [goblin, troll]}
"""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    with skipping_without_toolchain():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with skipping_without_toolchain():
        return (yield)


@contextlib.contextmanager
def skipping_without_toolchain():
    try:
        yield
    except MissingToolchain as missing:
        skip_outside_ci(str(missing))


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The drivers' home. It has the German locale, and a test authority with a certificate for localhost."""
    folder = tmp_path_factory.mktemp("home")
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        raise MissingToolchain("the German locale's source is missing; `. .ci/toolchains` installs it")
    run(program("localedef"), "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8")
    new = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    run(*new, "-subj", "/CN=Test authority", "-keyout", "authority.key", "-out", "authority.crt", cwd=folder)
    signed = ["-CA", "authority.crt", "-CAkey", "authority.key", "-keyout", "server.key", "-out", "server.crt"]
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    run(*new, "-subj", "/CN=localhost", *signed, *extensions, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def remote_of(home):
    """Gives a runtime's one driver."""
    env = builds.QUIET_DOTNET | {"HOME": str(home), "SSL_CERT_FILE": str(home / "authority.crt")}
    german = env | {"LOCPATH": str(home), "LC_ALL": "de_DE.UTF-8", "LANG": "de_DE.UTF-8"}

    @functools.cache
    def csharp():
        return builds.csharp_program(home, [DRIVERS / "Driver.cs", SDK / "csharp/Runtime/Internal/Json.cs"])

    def command(runtime):
        match runtime.split("-"):
            case ["python"]:
                return [sys.executable, DRIVERS / "driver.py"]
            case ["dotnet"]:
                return [program("dotnet"), csharp()]
            case ["mono", *mode]:
                run(program("cert-sync"), "--user", home / "authority.crt", env=env)
                return [program("mono"), csharp(), *mode]
            case ["cpp"]:
                return [builds.cpp_programs(DRIVERS, "None") / "driver"]
            case ["godot3"]:
                return [program("godot3-server"), "--path", godot3.translate(home), "--script", "driver.gd"]

    @functools.cache
    def start(runtime):
        remote = Remote(runtime, command(runtime), german, home / f"{runtime}.log")
        cleanup.callback(remote.quit)
        assert remote.is_german
        return remote

    with contextlib.ExitStack() as cleanup:
        yield start


@pytest.fixture(params=RUNTIMES)
def client(request, remote_of):
    remote = remote_of(request.param)
    yield remote
    remote("close", seconds=0)
    assert "SCRIPT ERROR" not in remote.output.read_text()


@pytest.fixture
def clients(remote_of):
    """All of them at once, where each having a service of its own would be slow."""
    remotes = [remote_of(runtime) for runtime in RUNTIMES]
    yield remotes
    for remote in remotes:
        remote("close", seconds=0)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It has no workers, so its answers change only when it is told of a decision."""
    with running(tmp_path_factory.mktemp("server"), workers=0) as service:
        yield service


@pytest.fixture
def witness(server):
    with playtell.Client(server.address) as reference:
        yield reference


@pytest.fixture
def register():
    def new_game(reference):
        name = f"engines.{uuid.uuid4().hex}"
        reference.apply_game(f"game: {name}{SPEC}")
        return name

    return new_game


@pytest.fixture
def game(witness, register):
    return register(witness)


@pytest.fixture
def relay(server):
    with contextlib.closing(Relay(server)) as network:
        yield network
