"""Counts how often each optimisation fires in random programs."""

import re
from collections import Counter
from pathlib import Path

from fuzz.process import BIN, run, write
from fuzz.toolchain import COMPILE_SECONDS, HARNESS, SOURCE

# What each one writes. A plan would not show the loops in plain functions.
TRACES = {
    "embedded call": r"mnx::offer\([\w.]*room",
    "direct call": r"mnx::waits_for\(",
    "unanswered call": r"mnx::call\(",
    "inlined call": r"&callee_\d+, true\)",
    "completed call": r"\) callee_\d+\.run\(",
    "resumed call": r"callee_\d+\.suspend\(",
    "embedded variable": r"mnx::owner_in\(",
    "embedded lambda": r"MN_BEFORE\(__attribute__",
    "forwarded offer": r"mnx::offer\([^()]*\)\),\s+twice\(",
    "hidden offer": r"mnx::aside\(",
    "nested offer": r"mnx::offer\([^()]*\)\),\s+\w+\(\s*\(static_cast<void>\(\s*mnx::offer",
    "linked loop": r"mnx::link<",
    "guessed loop": r"mnx::answer<",
    "eager start": r"mnx::eager\b",
    "moving frame": r"mnx::moving\b",
}


def count(source: str, level: int, directory: Path) -> Counter[str]:
    """Nothing is counted in a program that is refused."""
    write(directory / SOURCE, source)
    command = [str(BIN / "movenext"), "--optimize", SOURCE, "--", f"-std=c++{level}"]
    lowered = run([*command, f"-I{HARNESS}"], directory, COMPILE_SECONDS).output
    return Counter({name: len(re.findall(trace, lowered)) for name, trace in TRACES.items()})


def missing(fired: Counter[str]) -> list[str]:
    return [name for name in TRACES if not fired[name]]


def report(fired: Counter[str]) -> bool:
    """Whether each has fired."""
    print("optimisations:", ", ".join(f"{fired[name]} {name}s" for name in TRACES))
    if never := missing(fired):
        print("error: these never fired:", ", ".join(never))
    return not never
