"""The files in deploy/, checked by their own tools, and the commands in them, run on loopback."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import grpc
import kubernetes_validate
import pytest
import yaml
from typer.main import get_command

from playtell_cli.main import app
from tests.skipping import skip_outside_ci
from tests.stack.calls import call, fetch
from tests.stack.clusters import RedisNodes
from tests.stack.traffic import batch, predict, register

DEPLOY = Path(__file__).parents[2] / "deploy"
SECRETS = {"PLAYTELL_ADMIN_KEY": "an-admin-key-of-good-length", "REDIS_PASSWORD": "password"}
DASHBOARD_QUERIES = [
    target["expr"]
    for panel in json.loads((DEPLOY / "monitoring/dashboard.json").read_text())["panels"]
    for target in panel["targets"]
]


def tool(name, *arguments):
    if not shutil.which(name):
        skip_outside_ci(f"needs {name}")
    return subprocess.check_output([name, *arguments], cwd=DEPLOY, env=os.environ | SECRETS, text=True)


def documents(text):
    return list(yaml.safe_load_all(text))


def container(file):
    return documents((DEPLOY / "kubernetes" / file).read_text())[0]["spec"]["template"]["spec"]["containers"][0]


def test_compose_is_valid_and_publishes_only_the_server():
    (compose,) = documents(tool("docker-compose", "config"))
    assert [name for name, service in compose["services"].items() if "ports" in service] == ["playtell"]
    assert all(compose["networks"][name]["internal"] for name in compose["services"]["redis"]["networks"])


def test_the_kubernetes_manifests_fit_their_schemas():
    for resource in documents(tool("kustomize", "build", "kubernetes")):
        if resource["kind"] != "RayCluster":
            kubernetes_validate.validate(resource, "1.33", strict=True)
            continue
        # KubeRay's own schema is not at hand, but its pods are ordinary ones.
        for group in (resource["spec"]["headGroupSpec"], *resource["spec"]["workerGroupSpecs"]):
            template = {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "ray"}}
            kubernetes_validate.validate(template | {"template": group["template"]}, "1.33", strict=True)


def test_the_ray_cluster_names_the_version_that_the_image_installs():
    (cluster,) = documents((DEPLOY / "kubernetes/ray.yaml").read_text())
    assert f"ray=={cluster['spec']['rayVersion']}" in (DEPLOY.parent / "requirements.lock").read_text().split()


def test_alerts_fire_when_they_should_and_dashboard_queries_parse(tmp_path):
    assert "SUCCESS" in tool("promtool", "test", "rules", Path(__file__).with_name("alerts_cases.yaml"))
    rules = [
        {"record": f"panel{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(DASHBOARD_QUERIES)
    ]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert "SUCCESS" in tool("promtool", "check", "rules", "monitoring/alerts.yaml", tmp_path / "rules")


def test_alerts_and_dashboard_name_only_metrics_that_a_server_has(service):
    register(service, "metrics")
    call(service, "Observe", **batch("metrics", ["metrics"]))
    _, _, page = fetch(f"{service.http_url}/metrics")
    queries = (DEPLOY / "monitoring/alerts.yaml").read_text() + " ".join(DASHBOARD_QUERIES)
    assert [name for name in set(re.findall(r"playtell_\w+", queries)) if name not in page] == []
    assert 'playtell_call_seconds_count{code="ok",method="Observe"}' in page


def test_every_playtell_command_in_deploy_parses():
    (compose,) = documents((DEPLOY / "compose.yaml").read_text())
    commands = [
        compose["services"]["playtell"]["command"],
        container("server.yaml")["command"],
        json.loads(re.search(r"^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)[1]),
        [*shlex.split(re.search(r"until (.*?);", (DEPLOY / "kubernetes/ray.yaml").read_text())[1]), "--redis", "url"],
    ]
    for program, *words in commands:
        command = get_command(app)
        while words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        assert program == "playtell"
        assert command.make_context(program, words).params


def test_the_kubernetes_server_starts_on_the_kubernetes_redis_and_needs_its_key(start_service, tmp_path):
    server_command, (_, *redis_flags) = container("server.yaml")["command"], container("redis.yaml")["command"]
    settings = {name[2:]: value for name, value in zip(redis_flags[::2], redis_flags[1::2], strict=True)}
    with RedisNodes(tmp_path, **settings | {"requirepass": SECRETS["REDIS_PASSWORD"]}) as redis:
        variables = SECRETS | {"PLAYTELL_REDIS": redis.url, "PLAYTELL_JSON_LOGS": "1"}
        server = start_service(*server_command[2:], "--host", "127.0.0.1", env=variables)
        assert SECRETS["REDIS_PASSWORD"] not in server.redis_url
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            path = container("server.yaml")[probe]["httpGet"]["path"]
            assert fetch(server.http_url + path)[0] == 200
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            register(server, "deployed")
        server.key = SECRETS["PLAYTELL_ADMIN_KEY"]
        register(server, "deployed")
        call(server, "Observe", **batch("deployed", ["p"]))
        assert predict(server, "deployed", "p")["observations"] == 1
        assert server.stop() == 0
