"""Finds the cases of a batch that behave differently once lowered."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fuzz.generate import Case, program
from fuzz.process import run
from fuzz.toolchain import SOURCE, Build

RUN_SECONDS = 20
ANY_ORDER = "/*parts*/"


@dataclass(frozen=True)
class Failure:
    case: Case
    build: str
    kind: str
    detail: str

    def reason(self) -> str:
        """The first error, without what differs between cases of one kind."""
        error = re.search(r"(?i)error: (.{1,140})", self.detail)
        return re.sub(r"'[^']*('|$)|0x.*|\d+", "_", error[1]) if error else ""

    def __str__(self) -> str:
        return f"{self.kind} ({self.build}) {self.reason()}".strip()


@dataclass
class Results:
    """What one build made of a batch: each case has a log or a failure."""

    logs: dict[int, str] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)


def blame(cases: list[Case], errors: str) -> dict[Case, str]:
    """The cases that a compiler's messages point into, each with its first error."""
    owners = [None, None, *(case for case in cases for _ in case.text.splitlines())]
    blamed: dict[Case, str] = {}
    for message in re.split(r"(?m)^(?=.*\berror: |Stack dump:)", errors)[1:]:
        place = re.search(rf"{re.escape(SOURCE)}:(\d+):", message)
        if place and int(place[1]) < len(owners) and (case := owners[int(place[1])]):
            blamed.setdefault(case, message)
    return blamed


def split_log(output: str) -> dict[int, str]:
    parts = re.split(r"(?m)^case (\d+)\n", output)
    return dict(zip(map(int, parts[1::2]), parts[2::2]))


def execute(build: Build, cases: list[Case], directory: Path, results: Results) -> None:
    """Runs the built program, and starts it again after each case that crashes."""
    while cases:
        outcome = run([f"./{build.name}", str(cases[0].seed)], directory, RUN_SECONDS)
        logs = split_log(outcome.output)
        ended = max(len(logs), 1)
        if outcome.status != 0:
            last = cases[ended - 1]
            logs.pop(last.seed, None)
            detail = outcome.errors or f"error: exit status {outcome.status}"
            results.failures.append(Failure(last, build.name, "crash", detail))
        results.logs.update(logs)
        cases = cases[ended:]


def build_and_run(build: Build, cases: list[Case], directory: Path, results: Results) -> None:
    """Cases that do not compile are set aside, so that they hide nothing in the others."""
    if not cases:
        return
    outcome = build.compile(program(cases), directory)
    if outcome.status == 0:
        execute(build, cases, directory, results)
        return
    blamed = {cases[0]: outcome.errors} if len(cases) == 1 else blame(cases, outcome.errors)
    results.failures += [Failure(case, build.name, "error", text) for case, text in blamed.items()]
    rest = [case for case in cases if case not in blamed]
    half = 0 if blamed else len(rest) // 2
    build_and_run(build, rest[:half], directory, results)
    build_and_run(build, rest[half:], directory, results)


def normalized(case: Case, build: Build, log: str) -> str:
    """Hides what compilers differ in, which docs/testing.md lists."""
    unwound = "~~"
    if build.is_gcc() and "throw Error{" in case.text:
        log, unwound = log.replace("~~", "~"), "~"
    if ANY_ORDER not in case.text:
        return log
    return re.sub(
        rf"(?m)(^{unwound}.*\n)+", lambda ends: "".join(sorted(ends[0].splitlines(True))), log
    )


def first_difference(expected: str, actual: str) -> str:
    """The difference in the first trial that has one."""
    trials = (re.split(r"(?m)^(?=trial )", log) + [""] for log in (expected, actual))
    native, lowered = next(pair for pair in zip(*trials) if pair[0] != pair[1])
    lines = difflib.unified_diff(
        native.splitlines(True), lowered.splitlines(True), "native", "lowered", n=8
    )
    heading = native.partition("\n")[0]
    return f"{heading}\n" + "".join(lines)


def compare(
    reference: Build, builds: list[Build], cases: list[Case], directory: Path
) -> Iterator[Failure]:
    """At most one failure for each case: that of the first build to fail."""
    expected = Results()
    build_and_run(reference, cases, directory, expected)
    yield from expected.failures
    cases = [case for case in cases if case.seed in expected.logs]
    for build in builds:
        actual = Results()
        build_and_run(build, cases, directory, actual)
        yield from actual.failures
        ran = [case for case in cases if case.seed in actual.logs]
        cases = []
        for case in ran:
            logs = [normalized(case, build, each.logs[case.seed]) for each in (expected, actual)]
            if logs[0] == logs[1]:
                cases.append(case)
            else:
                yield Failure(case, build.name, "mismatch", first_difference(*logs))
