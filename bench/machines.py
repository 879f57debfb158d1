#!/usr/bin/env python3
"""Measures the programs in bench/machines beside Rust, and beside a switch written by hand."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from harness import BENCH, COMPILERS, Limits, build, lowered, rust, side_by_side, table

PROGRAMS = [
    *("ready", "chain", "pipeline", "short_generators", "pingpong"),
    *("members", "retry", "named", "adaptors"),
]
MOST_SLOWER, MOST_LARGER, MOST_BESIDE_SWITCH = 1.25, 1.25, 2.0


def sizes(programs: Sequence[Path]) -> dict[str, int]:
    environment = os.environ | {"BENCH_SIZES": "1"}
    text = "".join(subprocess.check_output([p], text=True, env=environment) for p in programs)
    return {name: int(size) for name, size in map(str.split, text.splitlines())}


def build_all(out: Path, names: Sequence[str]) -> dict[str, list[Path]]:
    def one(compiler: str, name: str, *flags: str) -> Path:
        program = out / "-".join([compiler, name, *flags])
        return build([*lowered(compiler), *flags], BENCH / f"machines/{name}.cpp", program)

    rows = {"Rust": [build(rust(), BENCH / f"rust/{n}.rs", out / n) for n in ("main", "wide")]}
    for label, compiler in COMPILERS.items():
        rows[label] = [one(compiler, name) for name in (*names, "behaviours")]
        rows[f"{label}, by hand"] = [one(compiler, "behaviours", "-DBY_HAND")]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=PROGRAMS, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    names = options.programs
    with tempfile.TemporaryDirectory() as out:
        rows = build_all(Path(out), names)
        results = side_by_side(rows, options.rounds)
        bytes_of = {row: sizes(programs) for row, programs in rows.items()}

    def time(row: str, name: str) -> float:
        return results[row][name]["ns_per_op"]

    limits = Limits()

    def cells(name: str, other: str, most: float) -> list[str]:
        return [
            limits.ratio(
                f"{label}, {name}", time(label, name), time(other.format(label), name), most
            )
            for label in COMPILERS
        ]

    def mean(row: str) -> float:
        return geometric_mean(time(row, name) for name in names)

    means = [limits.ratio(f"{label}, mean", mean(label), mean("Rust"), 1) for label in COMPILERS]
    lines = [[name, *cells(name, "Rust", MOST_SLOWER)] for name in names]
    table("ns per operation, machine / Rust", list(COMPILERS), [*lines, ["geometric mean", *means]])

    line = ["behaviours", *cells("behaviours", "{}, by hand", MOST_BESIDE_SWITCH)]
    table("ns per step, machine / switch", list(COMPILERS), [line])

    ours, theirs = bytes_of[next(iter(COMPILERS))], bytes_of["Rust"]
    lines = [[n, limits.ratio(f"{n}, size", ours[n], theirs[n], MOST_LARGER, 0)] for n in names]
    table("Bytes", ["machine / Rust's future"], lines)

    for label in COMPILERS:
        limits.misses += [
            f"{label}, {name}: it allocates"
            for name, figures in results[label].items()
            if figures["allocs_per_op"]
        ]
    limits.finish()


if __name__ == "__main__":
    main()
