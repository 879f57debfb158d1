#!/usr/bin/env python3
"""Measures the programs in bench/programs: time, allocations and the bytes of their frames."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import chart
from harness import (
    BENCH,
    COMPILERS,
    MOVENEXT,
    Command,
    build,
    build_csharp,
    lowered,
    native,
    number,
    rust,
    side_by_side,
    table,
)

PROGRAMS = ["ready", "chain", "pipeline", "short_generators", "pingpong", "fib"]


def source_of(name: str) -> Path:
    return BENCH / f"programs/{name}.cpp"


def build_all(out: Path) -> dict[str, list[Path]]:
    rows = {}
    for label, compiler in COMPILERS.items():
        for way, command in (("native", native(compiler)), ("lowered", lowered(compiler))):
            rows[f"{label}, {way}"] = [
                build(command, source_of(name), out / f"{name}-{compiler}-{way}")
                for name in PROGRAMS
            ]
    rows["C#"] = [build_csharp(BENCH / "csharp/Programs.cs", out / "csharp")]
    rows["Rust"] = [build(rust(), BENCH / "rust/main.rs", out / "rust")]
    rows["By hand"] = [build(native("g++-12"), BENCH / "hand/by_hand.cpp", out / "hand")]
    return rows


def native_frame_bytes(name: str) -> int:
    dump = ["-S", "-o", "/dev/null", "-fdump-tree-gimple=stdout"]
    text = subprocess.check_output([*native("g++-12"), *dump, source_of(name)], text=True)
    return sum(map(int, re.findall(r"\.CO_FRAME \((\d+)", text)))


def lowered_frame_bytes(name: str) -> int:
    """Counts a frame that lies inside another only once."""
    command: Command = [MOVENEXT, "--optimize", "--emit=json", source_of(name), "--", "-std=c++17"]
    functions = json.loads(subprocess.check_output(command))["functions"]
    frames = [frame for function in functions for frame in function["frames"]]
    fields = [field for frame in frames for field in frame["fields"]]
    inside = sum(field["size"] for field in fields if field["role"] == "callee")
    return int(sum(frame["size"] for frame in frames) - inside)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="draw the speed-ups in this SVG file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        results = side_by_side(build_all(Path(out)), options.rounds)

    def column(row: str, figure: str) -> list[float]:
        return [results[row][name][figure] for name in PROGRAMS]

    times = {row: column(row, "ns_per_op") for row in results}
    table("ns per operation", PROGRAMS, ([row, *map(number, times[row])] for row in times))

    speedups = {}
    for label in COMPILERS:
        ratios = [a / b for a, b in zip(times[f"{label}, native"], times[f"{label}, lowered"])]
        speedups[label] = [*ratios, geometric_mean(ratios)]
    columns = [*PROGRAMS, "geometric mean"]
    rows = ([label, *(f"{ratio:.2f}" for ratio in ratios)] for label, ratios in speedups.items())
    table("Native time / lowered time", columns, rows)
    if options.chart:
        options.chart.write_text(chart.speedups(columns, speedups))

    counted = (row for row in results if "allocs_per_op" in results[row][PROGRAMS[0]])
    rows = ([row, *(f"{n:.2f}" for n in column(row, "allocs_per_op"))] for row in counted)
    table("Allocations per operation", PROGRAMS, rows)

    ways = {"g++ 12, native": native_frame_bytes, "Lowered": lowered_frame_bytes}
    rows = ([row, *(str(size(name)) for name in PROGRAMS)] for row, size in ways.items())
    table("Bytes, one frame of each function", PROGRAMS, rows)


if __name__ == "__main__":
    main()
