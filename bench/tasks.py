#!/usr/bin/env python3
"""Measures the runtime: its fast path, its scheduling beside .NET's, and a workload on Asio."""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness import BENCH, build, build_csharp, lowered, native, number, side_by_side, table


def report(title: str, programs: Mapping[str, Path], rounds: int) -> None:
    results = side_by_side({row: [program] for row, program in programs.items()}, rounds)
    workloads = list(next(iter(results.values())))

    def cell(row: str, workload: str) -> str:
        figures = results[row][workload]
        allocations = figures.get("allocs_per_op")
        return number(figures["ns_per_op"]) + (
            "" if allocations is None else f" ({allocations:.0f})"
        )

    table(title, workloads, ([row, *(cell(row, each) for each in workloads)] for row in results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        fast = build(lowered("g++-12"), BENCH / "runtime/fast_path.cpp", out / "fast")
        report("ns (allocations) per call", {"g++ 12, lowered": fast}, rounds)

        ours = build(lowered("g++-12"), BENCH / "runtime/scheduling.cpp", out / "ours")
        theirs = build_csharp(BENCH / "runtime/Scheduling.cs", out / "theirs")
        report("ns per task", {"movenext": ours, ".NET": theirs}, rounds)

        ways = {
            "native": native("g++-12"),
            "lowered": [*lowered("g++-12", "c++20"), "-fno-coroutines"],
        }
        source = BENCH / "asio/requests.cpp"
        asio = {f"g++ 12, {way}": build(ways[way], source, out / way) for way in ways}
        report("ns (allocations) per request", asio, rounds)


if __name__ == "__main__":
    main()
