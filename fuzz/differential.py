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

RARE_TRIES = 50
RARE_BATCH = 8


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--coroutines", type=int, default=20000, help="at least how many")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--size", type=int, default=12, help="constructs in an average case")
    parser.add_argument("--batch", type=int, default=100, help="cases in one file")
    parser.add_argument(
        "--in-turn",
        action="store_true",
        help="give each batch one of the lowered builds, in turn, and not all",
    )
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--failures", type=Path, default=ROOT / "build/fuzz", help="saved here")
    toolchain.add_options(parser)


def batches(options: argparse.Namespace, seeds: Iterator[int]) -> Iterator[list[Case]]:
    left = options.coroutines
    while left > 0:
        batch: list[Case] = []
        while left > 0 and len(batch) < options.batch:
            batch.append(generate(next(seeds), options.size, options.std))
            left -= batch[-1].coroutines
        yield batch


def rare_batches(
    options: argparse.Namespace, seeds: Iterator[int], fired: Counter[str], directory: Path
) -> Iterator[list[Case]]:
    """More cases, for the optimisations that chance has left out of a short run."""
    for _ in range(RARE_TRIES):
        if not (missing := optimizations.missing(fired)):
            return
        batch = [generate(next(seeds), options.size, options.std) for _ in range(RARE_BATCH)]
        counts = optimizations.count(program(batch), options.std, directory)
        if any(counts[name] for name in missing):
            yield batch


def report(failure: Failure, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"{failure.case.seed}.cpp"
    path.write_text(program([failure.case]))
    path.with_suffix(".txt").write_text(failure.detail)
    print(f"{path}: {failure}", flush=True)


def optimizes(builds: list[toolchain.Build]) -> bool:
    return any(build.lowering == "--optimize" for build in builds)


def main(options: argparse.Namespace) -> bool:
    cases = coroutines = failures = 0
    fired: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        reference, builds = toolchain.prepare(options, Path(scratch))
        turns = itertools.cycle([[build] for build in builds] if options.in_turn else [builds])

        def check(
            batch: list[Case], own: list[toolchain.Build]
        ) -> tuple[list[Case], list[Failure], Counter[str]]:
            with tempfile.TemporaryDirectory(dir=scratch) as directory:
                found = list(compare(reference, own, batch, Path(directory)))
                if not optimizes(own):
                    return batch, found, Counter()
                failed = {failure.case for failure in found}
                passed = program(case for case in batch if case not in failed)
                return batch, found, optimizations.count(passed, options.std, Path(directory))

        seeds = itertools.count(options.seed)
        results = pool.map(check, batches(options, seeds), turns)
        if optimizes(builds):
            rare = rare_batches(options, seeds, fired, Path(scratch))
            results = itertools.chain(results, (check(batch, builds) for batch in rare))
        for batch, found, counts in results:
            fired.update(counts)
            for failure in found:
                report(failure, options.failures)
            # Where the native compiler runs out of time, there is nothing to compare with.
            unjudged = {
                each.case for each in found if each.build == reference.name and not each.detail
            }
            cases += len(batch) - len(unjudged)
            coroutines += sum(case.coroutines for case in batch if case not in unjudged)
            failures += len(found) - len(unjudged)
            print(
                f"{coroutines} coroutines in {cases} cases, {failures} failed",
                f"({cpu_seconds():.0f} s of processor time)",
                flush=True,
            )
    return (not optimizes(builds) or optimizations.report(fired)) and cases > 0 and not failures
