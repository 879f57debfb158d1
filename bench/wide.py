#!/usr/bin/env python3
"""Measures the programs in bench/wide on each task library, natively, lowered and in Rust."""

import argparse
import os
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import chart
from harness import (
    BENCH,
    COMPILERS,
    Command,
    build,
    lowered,
    native,
    number,
    rust,
    side_by_side,
    table,
)

PROGRAMS = ["members", "parser", "retry", "named", "adaptors", "handlers", "files"]
WIDE = BENCH / "wide"

# Nanoseconds per operation, by row and program.
Times = Mapping[str, Mapping[str, float]]


def build_program(command: Command, name: str, program: Path) -> Path:
    first, *others = sorted(WIDE.glob(f"{name}*.cpp"))
    return build([*command, *others], first, program)


def measure(library: Path, options: argparse.Namespace, rust_program: Path) -> Times:
    flags = [f'-DBENCH_LIBRARY="{library.resolve()}"', *options.flag]
    commands = {}
    for label, compiler in COMPILERS.items():
        commands[f"{label}, native"] = [*native(compiler), *flags]
        commands[f"{label}, lowered"] = [*lowered(compiler), *flags]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {
            row: [
                pool.submit(build_program, command, name, rust_program.with_name(f"{row} {name}"))
                for name in options.programs
            ]
            for row, command in commands.items()
        }
    rows = {row: [job.result() for job in built] for row, built in jobs.items()}
    results = side_by_side(rows | {"Rust": [rust_program]}, options.rounds)
    return {row: {name: f["ns_per_op"] for name, f in all.items()} for row, all in results.items()}


def speedups(times: Times, label: str, programs: Sequence[str]) -> list[float]:
    return [times[f"{label}, native"][name] / times[f"{label}, lowered"][name] for name in programs]


def with_mean(ratios: Sequence[float]) -> list[float]:
    return [*ratios, geometric_mean(ratios)]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=PROGRAMS, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="draw the speed-ups in this SVG file")
    parser.add_argument(
        "--library",
        type=Path,
        action="append",
        help="a header as bench/wide/library.h describes, in place of the repository's two",
    )
    parser.add_argument("--flag", action="append", default=[], help="one more for the compilers")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    programs = options.programs
    ratios: dict[str, dict[str, list[float]]] = {label: {} for label in COMPILERS}
    with tempfile.TemporaryDirectory() as out:
        rust_program = build(rust(), BENCH / "rust/wide.rs", Path(out, "rust"))
        for library in options.library or sorted(WIDE.glob("libraries/*.h"), reverse=True):
            times = measure(library, options, rust_program)
            cells = ([row, *(number(times[row][name]) for name in programs)] for row in times)
            table(f"{library.stem}, ns per operation", programs, cells)
            for label in COMPILERS:
                ratios[label][library.stem] = speedups(times, label, programs)

    overall = {
        label: with_mean([geometric_mean(each) for each in zip(*libraries.values())])
        for label, libraries in ratios.items()
    }
    rows: dict[str, list[float]] = {}
    for label, libraries in ratios.items():
        rows |= {f"{label}, {name}": with_mean(each) for name, each in libraries.items()}
        rows[f"{label}, all"] = overall[label]
    columns = [*programs, "geometric mean"]
    cells = ([row, *(f"{ratio:.2f}" for ratio in each)] for row, each in rows.items())
    table("Native time / lowered time", columns, cells)
    if options.chart:
        options.chart.write_text(chart.speedups(columns, overall))


if __name__ == "__main__":
    main()
