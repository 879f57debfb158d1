#!/usr/bin/env python3
"""Measures one program in several spellings, which should all be equally fast once lowered."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, COMPILERS, Limits, build, lowered, number, side_by_side, table

SOURCES = [*sorted(BENCH.glob("spellings/*.cpp")), BENCH / "wide/members.cpp"]
MOST_RATIO = 1.15


def rows(out: Path, rounds: int, limits: Limits) -> Iterator[list[str]]:
    for label, compiler in COMPILERS.items():
        for library in sorted(BENCH.glob("wide/libraries/*.h"), reverse=True):
            command = [*lowered(compiler), f'-DBENCH_LIBRARY="{library}"']
            programs = {each.stem: [build(command, each, out / each.stem)] for each in SOURCES}
            results = side_by_side(programs, rounds).values()
            times = [result["members"]["ns_per_op"] for result in results]
            row = f"{label}, {library.stem}"
            spread = limits.ratio(row, max(times), min(times), MOST_RATIO, digits=1)
            yield [row, *map(number, times), spread]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    columns = [*(each.stem for each in SOURCES), "slowest / fastest"]
    limits = Limits()
    with tempfile.TemporaryDirectory() as out:
        table("Lowered, ns per operation", columns, rows(Path(out), rounds, limits))
    limits.finish()


if __name__ == "__main__":
    main()
