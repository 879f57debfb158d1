#!/usr/bin/env python3
"""Measures how movenext and its output scale. docs/scale.md has the method and the figures."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BIN = Path(os.environ.get("MOVENEXT_BIN", BENCH.parent / "build/bin"))

# Statements with one suspension each. `#` stands for the statement's number.
STATEMENTS = {
    "awaits": "total += co_await Next{#};",
    "objects": "Held held#(co_await Next{#}, total);",
    "references": "const int& ref# = keep(total); total ^= co_await Next{ref# + #} & 255;",
    "branches": "if (total != -#) { Held held(#, total); total += co_await Next{#}; }",
}
MOST_GROWTH = 1.5  # Of the cost of one more suspension or function, from small inputs to large.
TIME_NOISE = 0.25  # Two times that differ by a smaller share give no slope.
MOST_RATIO = 3.0  # Of lowered code to native code.


def program(functions: list[str]) -> str:
    definitions = (f"Job f{n}(int& total) {{\n{body}\n}}\n" for n, body in enumerate(functions))
    names = ", ".join(f"f{n}" for n in range(len(functions)))
    return f'#include "scale.h"\n{"".join(definitions)}int main() {{ measure({{{names}}}); }}\n'


def one_function(statement: str) -> Callable[[int], str]:
    return lambda size: program(
        ["\n".join(statement.replace("#", str(n)) for n in range(1, size + 1))]
    )


def many_functions(size: int) -> str:
    body = "Held held(#, total);\nfor (int i = 0; i < 8; ++i) total += co_await Next{i};"
    return program([body.replace("#", str(n)) for n in range(size)])


def nested_lambdas(depth: int) -> str:
    body = "total += co_await Next{0};"
    for level in range(depth):
        body = (
            f"auto inner{level} = [&]() -> Job {{\n{body}\n}};\n"
            f"total += inner{level}().run();\ntotal += co_await Next{{1}};"
        )
    return program([body])


@dataclass(frozen=True)
class Shape:
    source: Callable[[int], str]
    sizes: tuple[int, int, int] = (100, 300, 1000)


SHAPES = {
    **{name: Shape(one_function(statement)) for name, statement in STATEMENTS.items()},
    "functions": Shape(many_functions),
    "lambdas": Shape(nested_lambdas, (2, 4, 8)),
}


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def usage_of(command: list[str | Path]) -> Usage:
    """The processor time and peak memory of a command and its children."""
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Built:
    compile_seconds: float
    nanoseconds: float
    checksum: str


class Bench:
    def __init__(self, options: argparse.Namespace, directory: Path) -> None:
        self.compiler: str = options.compiler
        self.level: str = options.level
        self.repeat: int = options.repeat
        self.source = directory / "source.cpp"
        self.lowered = directory / "lowered.cpp"
        self.tool: list[str | Path] = [BIN / "movenext", f"--compiler={self.compiler}"]
        self.support = subprocess.check_output([*self.tool, "--cxxflags"], text=True).split()
        self.misses: list[str] = []

    def lower(self, text: str) -> dict[str, float]:
        self.source.write_text(text)
        command = [*self.tool, self.source, "-o", self.lowered, "--", "-std=c++17", f"-I{BENCH}"]
        runs = [usage_of(command) for _ in range(self.repeat)]
        return {
            "time": min(run.seconds for run in runs),
            "memory": min(run.megabytes for run in runs),
            "output": self.lowered.stat().st_size / 1024,
        }

    def build(self, source: Path, flags: list[str]) -> Built:
        executable = source.with_suffix("")
        compiler = [self.compiler, f"-O{self.level}", f"-I{BENCH}", *flags]
        usage = usage_of([*compiler, source, "-o", executable])
        nanoseconds, checksum = subprocess.check_output([executable], text=True).split()
        return Built(usage.seconds, float(nanoseconds), checksum)

    def against_native(self, name: str) -> list[str]:
        native = self.build(self.source, ["-std=c++20"])
        lowered = self.build(self.lowered, ["-std=c++17", *self.support])
        if native.checksum != lowered.checksum:
            raise SystemExit(f"{name}: the lowered program computes something else")
        cells = []
        for what, ours, theirs in (
            ("compiling", lowered.compile_seconds, native.compile_seconds),
            ("a resumption", lowered.nanoseconds, native.nanoseconds),
        ):
            cells.append(f"{ours:.1f} / {theirs:.1f} = {ours / theirs:.1f}")
            if ours > MOST_RATIO * theirs:
                self.misses.append(f"{name}: {what} takes {ours / theirs:.1f} times native")
        return cells

    def measure(self, name: str, shape: Shape, compiles: bool) -> None:
        costs = []
        small, middle, large = shape.sizes
        for size in shape.sizes:
            costs.append(cost := self.lower(shape.source(size)))
            cells = [name, str(size), f"{cost['time']:.2f}"]
            cells += [f"{cost['memory']:.0f}", f"{cost['output']:.0f}"]
            skipped = size == middle or not compiles
            cells += ["", ""] if skipped else self.against_native(f"{name} {size}")
            print("|", " | ".join(cells), "|", flush=True)
        for what in costs[0]:
            # A line through the two smaller sizes, so that a fixed cost hides no growth.
            first, second, last = (cost[what] for cost in costs)
            noise = first * TIME_NOISE if what == "time" else 0
            linear = second + max(second - first, noise) * (large - middle) / (middle - small)
            if last > MOST_GROWTH * linear:
                self.misses.append(f"{name}: {what} is {last / linear:.1f} times linear")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("-O", dest="level", default="2", help="the compiler's optimisation level")
    parser.add_argument("--repeat", type=int, default=3, help="runs of the tool; the least counts")
    parser.add_argument("--tool-only", action="store_true", help="compile nothing")
    options = parser.parse_args()

    print("| Shape | Size | Tool, s | Tool, MB | Output, kB | Compiling, s | A resumption, ns |")
    print("| --- |" + " ---: |" * 6)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in options.shapes:
            bench.measure(name, SHAPES[name], compiles=not options.tool_only)
    for miss in bench.misses:
        print("missed:", miss)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
