"""Compares the cases in saved files, and shows how they fail."""

import argparse
import tempfile
from pathlib import Path

from fuzz import toolchain
from fuzz.compare import compare
from fuzz.generate import cases_in


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    toolchain.add_options(parser)


def main(options: argparse.Namespace) -> bool:
    cases = [case for path in options.files for case in cases_in(path.read_text())]
    cases.sort(key=lambda case: case.seed)
    with tempfile.TemporaryDirectory() as scratch:
        reference, builds = toolchain.prepare(options, Path(scratch))
        failures = list(compare(reference, builds, cases, Path(scratch)))
    for failure in failures:
        print(f"case {failure.case.seed}: {failure}\n{failure.detail}")
    print(f"{len(cases)} cases, {len(failures)} failed")
    return bool(cases) and not failures
