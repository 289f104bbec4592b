"""How a service goes from open to closed, and what it keeps out either way."""

import ssl
import subprocess
import time

import grpc
import pytest
import redis

from playtell import Client
from playtell_cli.stack.service import playtell_command
from tests.access.calling import ADMIN_KEY, over_grpc, over_http, spec
from tests.stack.calls import fetch

ELSEWHERE, STUDIO = "https://elsewhere.example", "https://play.studio.example"


def test_a_service_is_open_until_its_first_key_and_never_again(start_server):
    server = start_server()
    assert over_grpc(server, None, "ListGames")[0] == "ok"
    assert over_grpc(server, None, "CreateToken", player="p")[0] == "failed_precondition"
    for would_lock_out in ({"scopes": ["observe"]}, {"scopes": ["admin"], "games": ["sky"]}):
        assert over_grpc(server, None, "CreateKey", **would_lock_out)[0] == "failed_precondition"

    _, first = over_grpc(server, None, "CreateKey", scopes=["admin"])
    assert over_grpc(server, None, "ListGames")[0] == over_http(server, None, "ListGames")[0] == "unauthenticated"
    assert fetch(f"{server.http_url}/metrics")[0] == 401
    assert fetch(f"{server.http_url}/healthz")[0] == 200
    assert over_grpc(server, first["secret"], "RevokeKey", id=first["key"]["id"])[0] == "failed_precondition"

    _, second = over_grpc(server, first["secret"], "CreateKey", scopes=["admin"])
    assert over_grpc(server, second["secret"], "RevokeKey", id=first["key"]["id"])[0] == "ok"
    server.kill()
    server.start()
    codes = [over_grpc(server, key, "ListGames")[0] for key in (None, first["secret"], second["secret"])]
    assert codes == ["unauthenticated", "unauthenticated", "ok"]

    with redis.Redis.from_url(server.redis_url) as store:
        store.flushall()
    time.sleep(1)
    assert over_grpc(server, None, "ListGames")[0] == "unauthenticated"


def test_listening_wider_without_keys_is_refused(tmp_path):
    flags = ["--host", "0.0.0.0", "--port", "0", "--http-port", "0", "--workers", "0", "--data", str(tmp_path)]
    done = subprocess.run(playtell_command("serve", *flags), capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "PLAYTELL_ADMIN_KEY" in done.stderr and "Traceback" not in done.stderr


def test_a_page_from_elsewhere_cannot_call_the_service(start_server):
    server = start_server("--allow-origin", STUDIO)
    url, body = f"{server.http_url}/playtell.v1.Admin/ApplyGame", {"spec": spec("planted")}
    rebound = f"elsewhere.example:{server.http_url.rpartition(':')[2]}"
    for headers in (
        {"Origin": ELSEWHERE},
        {"Origin": "null"},
        {"Origin": f"{STUDIO}.elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": rebound, "Origin": f"http://{rebound}"},
        {"Host": rebound},
        {"Content-Type": "text/plain"},
    ):
        status, reply_headers, _ = fetch(url, body, headers)
        assert status in (403, 415) and "Access-Control-Allow-Origin" not in reply_headers
    assert fetch(url, headers={"Origin": ELSEWHERE}, method="OPTIONS")[0] == 403
    assert over_grpc(server, None, "ListGames") == ("ok", {"games": []})

    _, preflight, _ = fetch(url, headers={"Origin": STUDIO}, method="OPTIONS")
    assert preflight["Access-Control-Allow-Origin"] == STUDIO
    assert "Authorization" in preflight["Access-Control-Allow-Headers"]
    assert fetch(url, body, {"Origin": STUDIO})[0] == fetch(url, body, {"Origin": server.http_url})[0] == 200


def test_tls_covers_both_ports(start_server, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    server = start_server("--tls-cert", cert, "--tls-key", key, env={"PLAYTELL_ADMIN_KEY": ADMIN_KEY})
    grpc_port, http_port = (place.rpartition("/")[2] for place in (server.address, server.http_url))

    with Client(f"https://{grpc_port}", ADMIN_KEY, ca_file=cert) as client:
        client.apply_game(spec("duel"))
        client.observe("duel", "p", "a")
        assert client.predict("duel", "p").observations == 1
    for address in (grpc_port, f"https://{grpc_port}"):
        with Client(address, ADMIN_KEY) as client, pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            client.predict("duel", "p")

    assert fetch(f"https://{http_port}/healthz", tls=ssl.create_default_context(cafile=cert))[0] == 200
    for url in (f"http://{http_port}/healthz", f"https://{http_port}/healthz"):
        with pytest.raises(OSError):
            fetch(url)

    def list_games(**variables):
        command = playtell_command("game", "list", "--address", f"https://{grpc_port}")
        return subprocess.run(command, env={"PLAYTELL_KEY": ADMIN_KEY, **variables}, capture_output=True, text=True)

    assert "duel" in list_games(PLAYTELL_CA_FILE=str(cert)).stdout
    (complaint,) = list_games().stderr.splitlines()
    assert "certificate" in complaint and "PLAYTELL_CA_FILE" in complaint
