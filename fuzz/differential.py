"""Compares random coroutines, lowered, with what a native compiler makes of them."""

import argparse
import itertools
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz import optimizations, toolchain
from fuzz.compare import Failure, compare
from fuzz.generate import Case, generate, program
from fuzz.process import ROOT, cpu_seconds


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--coroutines", type=int, default=20000, help="at least how many")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--size", type=int, default=12, help="constructs in an average case")
    parser.add_argument("--batch", type=int, default=100, help="cases in one file")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--failures", type=Path, default=ROOT / "build/fuzz", help="saved here")
    toolchain.add_options(parser)


def batches(options: argparse.Namespace) -> Iterator[list[Case]]:
    seeds = itertools.count(options.seed)
    left = options.coroutines
    while left > 0:
        batch: list[Case] = []
        while left > 0 and len(batch) < options.batch:
            batch.append(generate(next(seeds), options.size, options.std))
            left -= batch[-1].coroutines
        yield batch


def report(failure: Failure, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"{failure.case.seed}.cpp"
    path.write_text(program([failure.case]))
    path.with_suffix(".txt").write_text(failure.detail)
    print(f"{path}: {failure}", flush=True)


def main(options: argparse.Namespace) -> bool:
    cases = coroutines = failures = 0
    fired: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        reference, builds = toolchain.prepare(options, Path(scratch))
        optimizes = any(build.lowering == "--optimize" for build in builds)

        def check(batch: list[Case]) -> tuple[list[Case], list[Failure], Counter[str]]:
            with tempfile.TemporaryDirectory(dir=scratch) as directory:
                found = list(compare(reference, builds, batch, Path(directory)))
                failed = {failure.case for failure in found}
                passed = program(case for case in batch if case not in failed)
                return batch, found, optimizations.count(passed, options.std, Path(directory))

        for batch, found, counts in pool.map(check, batches(options)):
            fired += counts
            for failure in found:
                report(failure, options.failures)
            cases += len(batch)
            coroutines += sum(case.coroutines for case in batch)
            failures += len(found)
            print(
                f"{coroutines} coroutines in {cases} cases, {failures} failed",
                f"({cpu_seconds():.0f} s of processor time)",
                flush=True,
            )
    return (not optimizes or optimizations.report(fired)) and failures == 0
