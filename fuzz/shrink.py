"""Shrinks a saved case with cvise, for as long as it fails in the same way."""

import argparse
import pickle
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fuzz import toolchain
from fuzz.compare import compare
from fuzz.generate import Case, cases_in, program
from fuzz.process import BIN, ROOT
from fuzz.toolchain import Build

BODY = "body.cpp"


@dataclass(frozen=True)
class Goal:
    """The failure to keep. cvise sees only what is inside the case's namespace."""

    reference: Build
    build: Build
    seed: int
    failure: str

    def case(self, body: str) -> Case:
        return Case.around(self.seed, body.strip(), 0)

    def is_met(self, directory: Path) -> bool:
        case = self.case((directory / BODY).read_text())
        failures = compare(self.reference, [self.build], [case], directory)
        return self.failure in map(str, failures)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="its first case that fails replaces it, shrunk")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cvise", default="", metavar="OPTIONS", help="passed to cvise")
    toolchain.add_options(parser)


def write_test(goal: Goal, directory: Path) -> Path:
    """The program that cvise runs, with no arguments, beside each candidate."""
    (directory / "goal").write_bytes(pickle.dumps(goal))
    command = ["env", f"PYTHONPATH={ROOT}", f"MOVENEXT_BIN={BIN}", sys.executable, "-B", "-m"]
    test = directory / "interesting"
    test.write_text(f"#!/bin/sh\nexec {shlex.join([*command, __name__, f'{directory}/goal'])}\n")
    test.chmod(0o755)
    return test


def main(options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        reference, builds = toolchain.prepare(options, directory)
        reference = reference.strict()
        cases = cases_in(options.file.read_text())
        failure = next(compare(reference, builds, cases, directory), None)
        if not failure or failure.build == reference.name:
            raise SystemExit(f"{options.file}: no case passes natively and fails once lowered")
        build = next(build for build in builds if build.name == failure.build)
        goal = Goal(reference, build, failure.case.seed, str(failure))
        (directory / BODY).write_text(failure.case.body())
        # cvise's own parser would not find the harness, so only its passes over text are run.
        cvise = ["cvise", "--not-c", "--tidy", f"--n={options.jobs}", *shlex.split(options.cvise)]
        subprocess.run([*cvise, write_test(goal, directory), BODY], cwd=directory, check=True)
        options.file.write_text(program([goal.case((directory / BODY).read_text())]))
    return True


if __name__ == "__main__":
    sys.exit(not pickle.loads(Path(sys.argv[1]).read_bytes()).is_met(Path.cwd()))
