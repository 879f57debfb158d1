#!/usr/bin/env python3
"""Measures how movenext and its output scale. docs/scale.md has the method and the figures."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import BENCH, MOVENEXT, Command, Limits, least_usage, table

# Statements with one suspension each. `#` stands for the statement's number.
STATEMENTS = {
    "awaits": "total += co_await Next{#};",
    "objects": "Held held#(co_await Next{#}, total);",
    "references": "const int& ref# = keep(total); total ^= co_await Next{ref# + #} & 255;",
    "branches": "if (total != -#) { Held held(#, total); total += co_await Next{#}; }",
}
TOOL_ROUNDS = 15
MOST_GROWTH = 1.5  # Of a cost at the largest size, over the line through the two smaller sizes.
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


class Bench:
    def __init__(self, options: argparse.Namespace, directory: Path) -> None:
        self.options = options
        self.directory = directory
        self.tool: Command = [MOVENEXT, f"--compiler={options.compiler}"]
        self.support = subprocess.check_output([*self.tool, "--cxxflags"], text=True).split()
        self.limits = Limits()

    def files(self, size: int) -> tuple[Path, Path]:
        return self.directory / f"source{size}.cpp", self.directory / f"lowered{size}.cpp"

    def lower(self, shape: Shape) -> list[dict[str, float]]:
        """The tool's costs at each size."""
        commands: list[Command] = []
        for size in shape.sizes:
            source, lowered = self.files(size)
            source.write_text(shape.source(size))
            commands.append([*self.tool, source, "-o", lowered, "--", "-std=c++17", f"-I{BENCH}"])
        outputs = (self.files(size)[1] for size in shape.sizes)
        return [
            {"time": used.seconds, "memory": used.megabytes, "output": file.stat().st_size / 1024}
            for used, file in zip(least_usage(commands, TOOL_ROUNDS), outputs)
        ]

    def against_native(self, name: str, size: int) -> list[str]:
        source, lowered = self.files(size)
        programs = [lowered.with_suffix(""), source.with_suffix("")]
        compiler = [self.options.compiler, f"-O{self.options.level}", f"-I{BENCH}"]
        commands = [
            [*compiler, "-std=c++17", *self.support, lowered, "-o", programs[0]],
            [*compiler, "-std=c++20", source, "-o", programs[1]],
        ]
        ours, theirs = least_usage(commands, self.options.rounds)
        (our_ns, our_sum), (their_ns, their_sum) = (
            map(float, subprocess.check_output([program]).split()) for program in programs
        )
        if our_sum != their_sum:
            raise SystemExit(f"{name}: the lowered program computes something else")
        return [
            self.limits.ratio(
                f"{name} {size}, compiling", ours.seconds, theirs.seconds, MOST_RATIO
            ),
            self.limits.ratio(f"{name} {size}, a resumption", our_ns, their_ns, MOST_RATIO, 1),
        ]

    def rows(self) -> Iterator[list[str]]:
        for name in self.options.shapes:
            shape = SHAPES[name]
            small, middle, large = shape.sizes
            costs = self.lower(shape)
            for size, cost in zip(shape.sizes, costs):
                cells = [name, str(size), f"{cost['time']:.2f}"]
                cells += [f"{cost['memory']:.0f}", f"{cost['output']:.0f}"]
                skipped = size == middle or self.options.tool_only
                yield cells + (["", ""] if skipped else self.against_native(name, size))
            for what in costs[0]:
                # A line through the two smaller sizes, so that a fixed cost hides no growth.
                first, second, last = (cost[what] for cost in costs)
                linear = second + (second - first) * (large - middle) / (middle - small)
                self.limits.ratio(f"{name}, {what} over linear", last, linear, MOST_GROWTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("-O", dest="level", default="2", help="the compiler's optimisation level")
    parser.add_argument("--rounds", type=int, default=2, help="of each compilation")
    parser.add_argument("--tool-only", action="store_true", help="compile nothing")
    options = parser.parse_args()

    columns = ["Size", "Tool, s", "Tool, MB", "Output, kB", "Compiling, s", "A resumption, ns"]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        table("Shape", columns, bench.rows())
    bench.limits.finish()


if __name__ == "__main__":
    main()
