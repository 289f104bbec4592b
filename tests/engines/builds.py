"""Builds programs on the engine clients, with nothing from any package registry."""

import json
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SDK = ROOT / "client_sdk"
DRIVERS = Path(__file__).parent / "drivers"
QUIET_DOTNET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_EnableDiagnostics": "0"}


class MissingToolchain(Exception):
    pass


def program(name):
    if not (path := shutil.which(name)):
        raise MissingToolchain(f"{name} is not on PATH; `. .ci/toolchains` installs it")
    return path


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def compile_csharp(output, sources, *flags):
    """C# 9 as in Unity 2021.3, against .NET Standard 2.0, a subset of 2.1 that the SDK has without NuGet."""
    dotnet = Path(program("dotnet")).resolve()
    sdk = max(dotnet.parent.glob("sdk/*/Roslyn")).parent
    standard = ["-nostdlib", f"-r:{sdk}/ref/netstandard.dll", "-langversion:9", "-warnaserror", "-nologo"]
    compiler = [dotnet, sdk / "Roslyn/bincore/csc.dll"]
    run(*compiler, *standard, f"-out:{output}", *flags, *sources, env=os.environ | QUIET_DOTNET)
    return output


def csharp_program(folder, sources, *flags):
    """One program on Playtell.dll that both `dotnet` and `mono` run."""
    runtime = SDK / "csharp/Runtime"
    library_sources = [*runtime.glob("*.cs"), *runtime.glob("Internal/*.cs")]
    library = compile_csharp(folder / "Playtell.dll", library_sources, "-target:library", *flags)
    framework = {"name": "Microsoft.NETCore.App", "version": "8.0.0"}
    options = {"runtimeOptions": {"framework": framework, "rollForward": "Major"}}
    (folder / "Program.runtimeconfig.json").write_text(json.dumps(options))
    return compile_csharp(folder / "Program.exe", sources, f"-r:{library}", *flags)


def cpp_programs(source, build_type):
    """Builds a CMake project under build/, where a later run finds most of the work done."""
    program("grpc_cpp_plugin")
    folder = ROOT / "build/engines" / f"{source.name}-{build_type.lower()}"
    run(program("cmake"), "-S", source, "-B", folder, f"-DCMAKE_BUILD_TYPE={build_type}")
    run("cmake", "--build", folder, "--parallel", 2)
    return folder
