"""Breaks test inputs, and expects of each a diagnostic or correct output."""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from fuzz import toolchain
from fuzz.compare import ANY_ORDER, RUN_SECONDS, compare
from fuzz.generate import Case, cases_in, generate, program
from fuzz.mutations import mutant_of
from fuzz.process import BIN, ROOT, cpu_seconds, run, write
from fuzz.toolchain import HARNESS, SOURCE, Build

SECONDS = 20
BYTES = 2 << 30
OUTPUT = "lowered.cpp"
BATCH = 100


class Fault(Exception):
    """movenext did something else than report an error or write correct output."""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="*",
        metavar="FILE",
        help="a program, or saved cases (default: random cases)",
    )
    parser.add_argument("--mutants", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0, help="of the first mutant")
    parser.add_argument("--failures", type=Path, default=ROOT / "build/fuzz", help="saved here")
    toolchain.add_options(parser)


class Session:
    def __init__(self, options: argparse.Namespace, directory: Path) -> None:
        self.options = options
        self.directory = directory
        reference, self.builds = toolchain.prepare(options, directory)
        self.reference = reference.strict()
        self.counts: Counter[str] = Counter()
        self.accepted: list[Case] = []

    def lower(self, source: str, headers: Path) -> bool:
        """Whether movenext accepts `source`."""
        work = self.directory / "lowering"
        work.mkdir(exist_ok=True)
        write(work / SOURCE, source)
        command = [str(BIN / "movenext"), "--optimize", SOURCE, "-o", OUTPUT, "--"]
        flags = [f"-std=c++{self.options.std}", f"-I{headers}"]
        outcome = run([*command, *flags], work, SECONDS, BYTES)
        left = [path for path in work.iterdir() if path.name != SOURCE]
        for path in left:
            path.unlink()
        if outcome.status not in (0, 1) or "crashed on" in outcome.errors:
            raise Fault(f"exit status {outcome.status}\n{outcome.errors}")
        if [path.name for path in left] != ([] if outcome.status else [OUTPUT]):
            raise Fault(f"exit status {outcome.status} with the files {left}")
        if outcome.status and not re.search(r"(?m)^.*: (fatal )?error: ", outcome.errors):
            raise Fault("no diagnostic")
        self.counts["refused" if outcome.status else "accepted"] += 1
        return outcome.status == 0

    def output_of(self, build: Build, source: str, headers: Path) -> str | None:
        """What a whole program prints, if it builds and ends well."""
        build = replace(build, compiler=[*build.compiler, f"-iquote{headers}"], objects=[])
        if build.compile(source, self.directory).status != 0:
            return None
        outcome = run([f"./{build.name}"], self.directory, RUN_SECONDS)
        return None if outcome.status else outcome.output

    def try_program(self, source: str, headers: Path) -> None:
        if not self.lower(source, headers):
            return
        expected = self.output_of(self.reference, source, headers)
        if expected is None:
            self.counts["without a native result"] += 1
        elif any(self.output_of(build, source, headers) != expected for build in self.builds):
            raise Fault("the lowered program differs")

    def try_seed(self, seed: int) -> None:
        random = Random(seed)
        path = random.choice(self.options.files) if self.options.files else None
        text = path.read_text() if path else program([generate(seed, 12, self.options.std)])
        source = ""
        try:
            if cases := cases_in(text):
                body = random.choice(cases).body()
                kept = f"\n{ANY_ORDER}" if ANY_ORDER in body else ""
                case = Case.around(seed, mutant_of(body, random) + kept, 0)
                source = program([case])
                if self.lower(source, HARNESS):
                    self.accepted.append(case)
            elif path:
                source = mutant_of(text, random)
                self.try_program(source, path.resolve().parent)
        except Fault as fault:
            self.report(seed, source, str(fault))

    def compare_accepted(self) -> None:
        """Compiling is dear, so cases wait for it in a batch."""
        for failure in compare(self.reference, self.builds, self.accepted, self.directory):
            if failure.build == self.reference.name:
                self.counts["without a native result"] += 1
            else:
                case = failure.case
                self.report(case.seed, program([case]), f"{failure}\n{failure.detail}")
        self.accepted = []

    def report(self, seed: int, source: str, detail: str) -> None:
        self.counts["failed"] += 1
        self.options.failures.mkdir(parents=True, exist_ok=True)
        path = self.options.failures / f"mutant-{seed}.cpp"
        write(path, source)
        write(path.with_suffix(".txt"), detail)
        print(f"{path}: {detail.splitlines()[0]}", flush=True)


def main(options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        session = Session(options, Path(scratch))
        for seed in range(options.seed, options.seed + options.mutants):
            session.try_seed(seed)
            if len(session.accepted) == BATCH:
                session.compare_accepted()
        session.compare_accepted()
    counts = session.counts
    print(
        f"{options.mutants} mutants: {counts['refused']} refused, {counts['accepted']} accepted",
        f"({counts['without a native result']} of them without a native result),",
        f"{counts['failed']} failed ({cpu_seconds():.0f} s of processor time)",
    )
    return counts["failed"] == 0
