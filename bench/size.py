#!/usr/bin/env python3
"""Measures code size and compile time, optimised against native, where inlining could run away."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, COMPILERS, Limits, least_usage, lowered, native, table

MOST_RATIO = 2.5
TASK = "coro::Task<unsigned> f{n}(coro::RunQueue& queue, unsigned x) {{ {body} }}\n"
GENERATOR = "coro::Generator<unsigned> f{n}(coro::RunQueue& queue, unsigned x) {{ {body} }}\n"
RUN = {
    TASK: "return coro::sync_wait(queue, f{n}(queue, x));",
    GENERATOR: "for (unsigned y : f{n}(queue, x)) x += y; return x;",
}
SUSPENDS, RETURNS = "co_await queue.pause(); co_return x;", "co_return x * x;"
AWAIT, LOOP = (
    "x += co_await f{n}(queue, x + {k});",
    "for (auto y : f{n}(queue, x + {k})) co_yield y;",
)


def tree(kind: str, leaf: str, call: str, depth: int, calls: int) -> str:
    """Each of `depth` functions calls the one before it `calls` times."""
    text = '#include "coro.h"\nnamespace {\n' + kind.format(n=0, body=leaf)
    for n in range(depth):
        body = " ".join(call.format(n=n, k=k) for k in range(calls))
        text += kind.format(n=n + 1, body=body + (" co_return x;" if kind == TASK else ""))
    run = RUN[kind].format(n=depth)
    return text + f"}}\nunsigned run(coro::RunQueue& queue, unsigned x) {{ {run} }}\n"


SOURCES = {
    "a chain of 50 tasks": tree(TASK, SUSPENDS, AWAIT, 50, 1),
    "tasks 12 deep, 3 calls each": tree(TASK, SUSPENDS, AWAIT, 12, 3),
    "the same, never suspending": tree(TASK, RETURNS, AWAIT, 12, 3),
    "a chain of 50 generators": tree(GENERATOR, "co_yield x;", LOOP, 50, 1),
    "generators 12 deep, 2 loops each": tree(GENERATOR, "co_yield x;", LOOP, 12, 2),
    "bench/asio": (BENCH / "asio/requests.cpp").read_text(),
}


def kilobytes(compiled: Path) -> float:
    """Of code and unwinding tables."""
    return int(subprocess.check_output(["size", compiled], text=True).split()[6]) / 1000


def rows(source: Path, rounds: int, limits: Limits) -> Iterator[list[str]]:
    objects = [source.with_name("lowered.o"), source.with_name("native.o")]
    for name, text in SOURCES.items():
        source.write_text(text)
        cells = [name]
        for label, compiler in COMPILERS.items():
            ways = zip((lowered(compiler, "c++20"), native(compiler)), objects)
            ours, theirs = least_usage([[*way, "-c", source, "-o", to] for way, to in ways], rounds)
            our_size, their_size = map(kilobytes, objects)
            what = f"{name}, {label}"
            cells.append(limits.ratio(f"{what}, size", our_size, their_size, MOST_RATIO, digits=0))
            cells.append(limits.ratio(f"{what}, time", ours.seconds, theirs.seconds, MOST_RATIO))
        yield cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    columns = [f"{label}, {unit}" for label in COMPILERS for unit in ("kB", "s")]
    limits = Limits()
    with tempfile.TemporaryDirectory() as scratch:
        table("Lowered / native", columns, rows(Path(scratch, "source.cpp"), rounds, limits))
    limits.finish()


if __name__ == "__main__":
    main()
