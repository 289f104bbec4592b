"""The samples, and what can be checked of Unity and Godot 4 without them."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from playtell.v1.admin_pb2 import ErasePlayerRequest
from tests.engines import builds
from tests.engines.builds import DRIVERS, ROOT, SDK, run


@pytest.fixture
def duel(witness):
    [spec] = {path.read_text() for path in SDK.rglob("duel.yaml")}
    witness.apply_game(spec)
    witness.admin.ErasePlayer(ErasePlayerRequest(player="local:1"), timeout=30)


def test_the_cpp_sample_learns_to_beat_its_player(server, duel):
    said = run(builds.cpp_programs(DRIVERS, "None") / "playtell/rival", server.address)

    assert int(re.fullmatch(r"The rival won (\d+) of 60 rounds.\n", said)[1]) > 40


@pytest.mark.parametrize("client", ["godot3"], indirect=True)
def test_the_godot_sample_learns_to_throw_a_player_who_blocks(client, server, duel):
    client.open(server)

    assert client("sample", url=server.http_url)["story"].startswith("You block, and the rival chooses throw.")


@pytest.mark.parametrize("check", [["gdlint"], ["gdformat", "--check"]], ids=lambda check: check[0])
def test_gdtoolkit_accepts_the_add_on_as_godot_4(check, tmp_path):
    run(Path(sys.executable).with_name(check[0]), *check[1:], SDK / "godot", env={"HOME": str(tmp_path)})


def test_the_unity_scripts_sample_and_guide_compile_against_stand_ins(tmp_path):
    sources = [*(SDK / "csharp/Runtime").rglob("*.cs"), *(SDK / "csharp/Samples~").rglob("*.cs"), tmp_path / "Guide.cs"]
    example = first_example("unity.md", "csharp")
    sources[-1].write_text(
        f"using Playtell; class Guide : UnityEngine.MonoBehaviour {{ async void F() {{{example}}} }}"
    )

    library = builds.compile_csharp(tmp_path / "Unity.dll", [*sources, DRIVERS / "UnityStandIns.cs"], "-target:library")

    assert not re.search(
        rb"System\.(Linq\.Expressions|Reflection\.Emit)|GetMethod|CreateInstance", library.read_bytes()
    )


def test_the_project_file_builds_the_library(tmp_path):
    """For the SDK's own framework, since the reference pack of .NET Standard 2.1 comes from NuGet."""
    project = shutil.copytree(SDK / "csharp", tmp_path / "csharp") / "DotNet~"
    (project / "nuget.config").write_text("<configuration><packageSources><clear /></packageSources></configuration>")
    env = os.environ | builds.QUIET_DOTNET | {"HOME": str(tmp_path), "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}
    env["DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"] = "true"
    major = run(builds.program("dotnet"), "--version", env=env).split(".")[0]
    offline = [
        f"-p:TargetFrameworks=net{major}.0",
        f"-f=net{major}.0",
        "-p:NuGetAudit=false",
        "--disable-build-servers",
    ]

    run("dotnet", "build", project, *offline, env=env)

    assert list(project.glob("bin/*/*/Playtell.dll"))


def test_each_file_of_the_unity_package_has_a_meta_file_of_its_own():
    """Unity ignores a file without one in a package that comes from git."""
    package = SDK / "csharp"
    assets = [package / "package.json", package / "Runtime", *(package / "Runtime").rglob("*")]
    assets = [path for path in assets if path.suffix != ".meta"]

    guids = {re.search(r"guid: (\w{32})\n", Path(f"{path}.meta").read_text())[1] for path in assets}

    assert len(guids) == len(assets)


def first_example(guide, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / guide).read_text(), re.DOTALL)[1]


def test_the_cpp_guides_example_compiles():
    header, _, body = first_example("unreal.md", "cpp").partition("\n")
    flags = ["-std=c++17", "-fsyntax-only", f"-I{SDK}/cpp/include", "-xc++", "-"]

    run(builds.program("g++"), *flags, input=f"{header}\nint main() {{{body}}}")
