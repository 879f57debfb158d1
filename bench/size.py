#!/usr/bin/env python3
"""Measures code size and compile time, optimised against native, where inlining could run away."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import BENCH, COMPILERS, Command, cpu_seconds, lowered, native, table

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
    "generators 12 deep, 2 loops each": tree(GENERATOR, "co_yield x;", LOOP, 12, 2),
    "bench/asio": (BENCH / "asio/requests.cpp").read_text(),
}


def compile_once(command: Command, source: Path) -> tuple[float, int]:
    """Seconds, and bytes of code and unwinding tables."""
    compiled = source.with_suffix(".o")
    seconds = cpu_seconds([*command, "-c", source, "-o", compiled])
    return seconds, int(subprocess.check_output(["size", compiled], text=True).split()[6])


def rows(source: Path, rounds: int) -> Iterator[list[str]]:
    for name, text in SOURCES.items():
        source.write_text(text)
        cells = [name]
        for compiler in COMPILERS.values():
            (their_time, their_size), (our_time, our_size) = (
                min(compile_once(command, source) for _ in range(rounds))
                for command in (native(compiler), lowered(compiler, "c++20"))
            )
            cells.append(
                f"{our_size / 1000:.0f} / {their_size / 1000:.0f} = {our_size / their_size:.2f}"
            )
            cells.append(f"{our_time:.1f} / {their_time:.1f} = {our_time / their_time:.2f}")
        yield cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    columns = [f"{label}, {unit}" for label in COMPILERS for unit in ("kB", "s")]
    with tempfile.TemporaryDirectory() as scratch:
        table("Lowered / native", columns, rows(Path(scratch, "source.cpp"), rounds))


if __name__ == "__main__":
    main()
