#!/usr/bin/env python3
"""Measures the runtime: its fast path, its scheduling beside .NET and Tokio, and Asio."""

import argparse
import math
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness import (
    BENCH,
    ROOT,
    Figures,
    Limits,
    build,
    build_csharp,
    lowered,
    native,
    number,
    side_by_side,
    table,
)

Results = dict[str, dict[str, Figures]]

MANIFEST = """
[package]
name = "scheduling"
version = "0.0.0"
edition = "2021"
[dependencies]
tokio = { version = "1", features = ["rt-multi-thread", "sync", "time"] }
[profile.release]
lto = true
"""


def build_tokio(source: Path) -> Path:
    """Builds against Debian's crates, in the build folder, so that Tokio is compiled only once."""
    subprocess.run([ROOT / "scripts/install-packages", "librust-tokio-dev"], check=True)
    cargo = shutil.which("cargo")
    if not cargo:
        install = [str(ROOT / "scripts/install-conda"), "rust", "rust"]
        cargo = subprocess.check_output(install, text=True).strip() + "/cargo"
    package = ROOT / "build/tokio"
    (package / "src").mkdir(parents=True, exist_ok=True)
    (package / "Cargo.toml").write_text(MANIFEST)
    shutil.copy2(source, package / "src/main.rs")
    settings = [
        'source.crates-io.replace-with="debian"',
        'source.debian.directory="/usr/share/cargo/registry"',
        f'build.rustc="{Path(cargo).with_name("rustc")}"',
    ]
    options = [f"--config={setting}" for setting in settings]
    subprocess.run([cargo, "build", "--release", "--quiet", *options], cwd=package, check=True)
    return package / "target/release/scheduling"


def compare(results: Results, rival: str) -> dict[str, float]:
    """Our time over the rival's, for each workload and in geometric mean."""
    ratios = {
        workload: figures["ns_per_op"] / results[rival][workload]["ns_per_op"]
        for workload, figures in results["movenext"].items()
    }
    return {**ratios, "geometric mean": math.prod(ratios.values()) ** (1 / len(ratios))}


def report(title: str, programs: Mapping[str, Path], rounds: int) -> Results:
    results = side_by_side({row: [program] for row, program in programs.items()}, rounds)
    workloads = list(next(iter(results.values())))

    def cell(row: str, workload: str) -> str:
        figures = results[row][workload]
        allocations = figures.get("allocs_per_op")
        return number(figures["ns_per_op"]) + (
            "" if allocations is None else f" ({allocations:.0f})"
        )

    table(title, workloads, ([row, *(cell(row, each) for each in workloads)] for row in results))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    limits = Limits()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        fast = build(lowered("g++-12"), BENCH / "runtime/fast_path.cpp", out / "fast")
        report("ns (allocations) per call", {"g++ 12, lowered": fast}, rounds)

        ours = build(lowered("g++-12"), BENCH / "runtime/scheduling.cpp", out / "ours")
        rivals = {
            ".NET": build_csharp(BENCH / "runtime/Scheduling.cs", out / "dotnet"),
            "Tokio": build_tokio(BENCH / "runtime/scheduling.rs"),
        }
        results = report("ns per task", {"movenext": ours, **rivals}, rounds)
        ratios = {rival: compare(results, rival) for rival in rivals}
        rows = ([rival, *(f"{each:.2f}" for each in ratios[rival].values())] for rival in rivals)
        table("movenext over", list(ratios[".NET"]), rows)
        for what, ratio in ratios[".NET"].items():
            limits.ratio(what, ratio, 1, most=1 if what == "geometric mean" else 1.5)

        ways = {
            "native": native("g++-12"),
            "lowered": [*lowered("g++-12", "c++20"), "-fno-coroutines"],
        }
        source = BENCH / "asio/requests.cpp"
        asio = {f"g++ 12, {way}": build(ways[way], source, out / way) for way in ways}
        report("ns (allocations) per request", asio, rounds)
    limits.finish()


if __name__ == "__main__":
    main()
