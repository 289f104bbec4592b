import json
import os
import subprocess

import pytest

from playtell_cli.stack import programs
from playtell_cli.stack.service import playtell_command
from tests.stack.calls import admin, call
from tests.stack.traffic import batch, predict, register
from tests.stack.watching import alive, await_workers, eventually, family


def refusal(*arguments, env=None):
    command = playtell_command("serve", "--workers", "0", "--port", "0", "--http-port", "0", *map(str, arguments))
    result = subprocess.run(command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=240)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_stop_is_clean_logs_only_json_and_keeps_the_data(start_service, start_server, tmp_path):
    with (tmp_path / "log").open("wb") as log:
        service = start_service("--json-logs", stderr=log)
    register(service, "kept")
    call(service, "Observe", **batch("kept", ["p"] * 5))
    await_workers(service)
    processes = family(service.process.pid)
    assert service.stop() == 0
    eventually(lambda: not alive(processes), seconds=30)

    entries = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert {entry["level"] for entry in entries} == {"info"}
    again = start_server("--data", service.data)
    assert predict(again, "kept", "p")["observations"] == 5
    assert not admin(again, "GetStatus").workers


def test_a_folder_or_port_in_use_is_refused_and_its_owner_carries_on(start_server, tmp_path):
    server = start_server()
    assert "another playtell is using" in refusal("--data", server.data)
    port = server.address.rpartition(":")[2]
    assert port in refusal("--data", tmp_path, "--port", port)
    register(server, "undisturbed")


def test_bad_settings_are_named(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot keep data in" in refusal("--data", tmp_path / "file")
    assert "PLAYTELL_RETRY_HOURS" in refusal("--data", tmp_path, env={"PLAYTELL_RETRY_HOURS": "soon"})
    assert "Redis" in refusal("--redis", f"unix://{tmp_path}/nothing")


def test_a_damaged_folder_is_reported_and_left_alone(tmp_path):
    (tmp_path / "appendonly.aof").write_bytes(b"not a log")
    assert "Redis did not start" in refusal("--data", tmp_path)
    assert [file.read_bytes() for file in tmp_path.rglob("appendonly.aof")] == [b"not a log"]


def test_a_machine_without_redis_gets_one_from_conda_forge_once(tmp_path, monkeypatch, caplog):
    if not os.environ.get("CI"):
        pytest.skip("downloads Redis, so it runs only with CI=true")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert programs.redis_server() == programs.redis_server()
    assert caplog.text.count("conda-forge") == 1
    assert b"Redis server" in subprocess.check_output([programs.redis_server(), "--version"])
