"""Builds a random program natively and through movenext-cc."""

import argparse
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from fuzz.generate import as_standard
from fuzz.process import BIN, Outcome, run, write

HARNESS = Path(__file__).resolve().with_name("harness")
RUNTIME = HARNESS.parents[1] / "runtime/include"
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
    # With this option, a second copy of the program is lowered for the linker to choose from.
    rival: str | None = None

    def is_gcc(self) -> bool:
        return "clang" not in Path(self.compiler[0]).name

    def strict(self) -> "Build":
        """For programs that no grammar keeps well-defined: it fails on most that are not."""
        warnings = ("return-type", "uninitialized", "unsequenced", "dangling")
        flags = [*shlex.split(SANITIZE), *(f"-Werror={name}" for name in warnings)]
        return replace(self, compiler=[*self.compiler, *flags])

    def command(self, lowering: str | None, *arguments: str) -> list[str]:
        command = [*self.compiler, f"-I{HARNESS}", SOURCE, *arguments]
        if not lowering:
            return [*command, "-DNATIVE"]
        return [str(BIN / "movenext-cc"), "--no-runtime", "--verify", lowering, *command]

    def compile(self, source: str, directory: Path) -> Outcome:
        """Makes the program `directory/name`."""
        write(directory / SOURCE, source if self.lowering else as_standard(source))
        commands = [self.command(self.lowering, *self.objects, "-o", self.name)]
        if self.rival:
            # Once weak and first, the rival supplies the inline functions and no others.
            commands = [
                self.command(self.rival, "-DSECOND_FILE", "-c", "-o", "rival.o"),
                ["objcopy", "--weaken", "rival.o"],
                self.command(self.lowering, "-c", "-o", "own.o"),
                [*self.compiler, "rival.o", "own.o", *self.objects, "-o", self.name],
            ]
        # Clang never finishes a few native coroutines. The others need a fifth of this.
        seconds = COMPILE_SECONDS if self.lowering else 8 + len(source) // 6000
        for command in commands:
            if (outcome := run(command, directory, seconds)).status != 0:
                break
        return outcome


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
        nargs="*",
        default=["no-optimize", "optimize"],
        help="the options of movenext-cc to try (default: both)",
    )
    parser.add_argument(
        "--release",
        nargs="*",
        default=["g++", "clang++-22"],
        metavar="COMPILER",
        help="each also builds at -O2, with no sanitizer (default: g++ and clang++-22)",
    )
    parser.add_argument(
        "--two-files",
        action="store_true",
        help="also link optimised code with the inline functions of plain code",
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
    native = [*shlex.split(options.reference), "-std=c++20", f"-I{RUNTIME}"]
    reference = Build("native", native, None, compile_harness(native, directory / "native"))
    common = [f"-std=c++{options.std}", "-w"]
    builds = []
    if options.lowering:
        checked = [*shlex.split(options.compiler), *common, *shlex.split(options.flags)]
        objects = compile_harness(checked, directory / "checked")
        builds += [Build(name, checked, f"--{name}", objects) for name in options.lowering]
    if options.two_files:
        # AddressSanitizer's records of globals do not survive their being made weak.
        plain = [*shlex.split(options.compiler), *common]
        objects = compile_harness(plain, directory / "two-files")
        builds.append(Build("two-files", plain, "--optimize", objects, "--no-optimize"))
    for compiler in map(shlex.split, options.release):
        name = f"{Path(compiler[0]).name}-O2"
        objects = compile_harness([*compiler, *common], directory / name)
        builds.append(Build(name, [*compiler, *common, "-O2"], "--optimize", objects))
    if not builds:
        raise SystemExit("no build of lowered code is left to compare")
    return reference, builds
