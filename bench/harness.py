"""What the benchmark scripts share: building programs, running them side by side, and tables."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
MOVENEXT = ROOT / "build/bin/movenext"
MOVENEXT_CC = ROOT / "build/bin/movenext-cc"
# Debian's Asio does not know that Clang 22 has coroutines.
COMMON = ["-O2", f"-I{BENCH}/programs", "-DASIO_HAS_CO_AWAIT", "-DASIO_HAS_STD_COROUTINE"]
COMPILERS = {"g++ 12": "g++-12", "Clang 22": "clang++-22"}

Command = Sequence[str | Path]
# The figures on one line of a program's output, by their names.
Figures = dict[str, float]


def native(compiler: str) -> Command:
    return [compiler, "-std=c++20", *COMMON]


def lowered(compiler: str, standard: str = "c++17") -> Command:
    return [MOVENEXT_CC, compiler, f"-std={standard}", *COMMON]


def rust() -> Command:
    install: Command = [ROOT / "scripts/install-conda", "rust", "rust"]
    found = shutil.which("rustc") or subprocess.check_output(install, text=True).strip() + "/rustc"
    return [found, "--edition=2021", "-Copt-level=3"]


class Usage(NamedTuple):
    """The processor time and peak memory of a command and its children."""

    seconds: float
    megabytes: float


def usage_of(command: Command) -> Usage:
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def least_usage(commands: Sequence[Command], rounds: int) -> list[Usage]:
    """Runs the commands by turns, so that all meet the same noise, and keeps each one's least."""
    runs = [[usage_of(command) for command in commands] for _ in range(rounds)]
    return [min(usages) for usages in zip(*runs)]


class Limits:
    """Collects the figures that are over their limits."""

    def __init__(self) -> None:
        self.misses: list[str] = []

    def ratio(self, what: str, ours: float, theirs: float, most: float, digits: int = 2) -> str:
        """Checks a ratio, and gives it as a table's cell."""
        if ours > most * theirs:
            self.misses.append(f"{what}: {ours / theirs:.2f} times, not {most}")
        return f"{ours:.{digits}f} / {theirs:.{digits}f} = {ours / theirs:.2f}"

    def finish(self) -> None:
        if self.misses:
            raise SystemExit("\n".join(f"missed: {miss}" for miss in self.misses))


def build(command: Command, source: Path, program: Path) -> Path:
    subprocess.run([*command, source, "-o", program], check=True)
    return program


def build_csharp(source: Path, program: Path) -> Path:
    subprocess.run([BENCH / "csharp/build", source, program], check=True)
    return program


def side_by_side(rows: Mapping[str, Sequence[Path]], rounds: int) -> dict[str, dict[str, Figures]]:
    """Runs every program once in each round, and keeps each workload's fastest round.

    Fails unless all rows agree on each workload's checksum.
    """
    best: dict[str, dict[str, Figures]] = {row: {} for row in rows}
    checksums: dict[str, float] = {}
    for _ in range(rounds):
        for row, programs in rows.items():
            for program in programs:
                for line in subprocess.check_output([program], text=True).splitlines():
                    workload = line.split()[0]
                    figures = {key: float(n) for key, n in re.findall(r"(\w+)=(\S+)", line)}
                    if checksums.setdefault(workload, figures["checksum"]) != figures["checksum"]:
                        raise SystemExit(f"{row}: {workload} computes something else")
                    before = best[row].get(workload, figures)
                    best[row][workload] = min(before, figures, key=lambda f: f["ns_per_op"])
    return best


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join([title, *columns])} |\n| --- |{' ---: |' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"
