"""Builds a random program natively and through movenext-cc."""

import argparse
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from fuzz.generate import as_standard
from fuzz.process import BIN, Outcome, run, write

HARNESS = Path(__file__).resolve().with_name("harness")
LIGHT = HARNESS / "light.txt"
SOURCE = "program.cpp"
SANITIZE = "-O0 -fsanitize=address,undefined -fsanitize-undefined-trap-on-error"
COMPILE_SECONDS = 300


@dataclass(frozen=True)
class Build:
    """One way to build programs. `lowering` is an option of movenext-cc, or None for native."""

    name: str
    compiler: list[str]
    lowering: str | None
    objects: list[str]

    def strict(self) -> "Build":
        """For programs that no grammar keeps well-defined: it fails on most that are not."""
        warnings = ("return-type", "uninitialized", "unsequenced", "dangling")
        flags = [*shlex.split(SANITIZE), *(f"-Werror={name}" for name in warnings)]
        return replace(self, compiler=[*self.compiler, *flags])

    def compile(self, source: str, directory: Path) -> Outcome:
        """Makes the program `directory/name`."""
        command = [*self.compiler, f"-I{HARNESS}", SOURCE, *self.objects, "-o", self.name]
        if self.lowering:
            options = ["--no-runtime", "--verify", self.lowering]
            command = [str(BIN / "movenext-cc"), *options, *command]
        else:
            command.append("-DNATIVE")
            source = as_standard(source)
        write(directory / SOURCE, source)
        return run(command, directory, COMPILE_SECONDS)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reference", default="clang++-22 -Wno-everything", help="the native compiler"
    )
    parser.add_argument("--compiler", default="clang++-22", help="compiles the lowered code")
    parser.add_argument("--flags", default=SANITIZE, help="for that compiler (%(default)s)")
    parser.add_argument(
        "--light",
        dest="flags",
        action="store_const",
        const=f"-O0 -fsanitize=address -fsanitize-ignorelist={shlex.quote(str(LIGHT))}",
        help="instrument only the harness, which is faster (Clang only)",
    )
    parser.add_argument("--std", type=int, choices=(17, 20), default=17, help="its C++ level")
    parser.add_argument(
        "--lowering",
        choices=("optimize", "no-optimize"),
        nargs="+",
        default=["no-optimize", "optimize"],
        help="the options of movenext-cc to try (default: both)",
    )


def compile_harness(compiler: list[str], prefix: Path) -> list[str]:
    objects = []
    for source in sorted(HARNESS.glob("*.cpp")):
        objects.append(f"{prefix}-{source.stem}.o")
        outcome = run([*compiler, "-c", str(source), "-o", objects[-1]], HARNESS, COMPILE_SECONDS)
        if outcome.status != 0:
            raise SystemExit(f"cannot compile the harness:\n{outcome.errors}")
    return objects


def prepare(options: argparse.Namespace, directory: Path) -> tuple[Build, list[Build]]:
    """The reference build and the lowered ones. Their harnesses are compiled into `directory`."""
    native = [*shlex.split(options.reference), "-std=c++20"]
    plain = [*shlex.split(options.compiler), f"-std=c++{options.std}", "-w"]
    plain += shlex.split(options.flags)
    reference = Build("native", native, None, compile_harness(native, directory / "native"))
    objects = compile_harness(plain, directory / "lowered")
    return reference, [Build(name, plain, f"--{name}", objects) for name in options.lowering]
