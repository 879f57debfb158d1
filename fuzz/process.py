"""Runs programs under caps on processor time and memory."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("MOVENEXT_BIN", ROOT / "build/bin")).resolve()


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    errors: str


def run(command: list[str], directory: Path, seconds: int, bytes_: int | None = None) -> Outcome:
    """The address space is not capped by default, because ASan reserves terabytes of it."""
    caps = [
        f"--cpu={seconds}",
        "--core=0",
        f"--fsize={1 << 27}",
        *([f"--as={bytes_}"] if bytes_ else []),
    ]
    # A file, so that the cap on its size stops a program that prints for ever.
    with TemporaryFile("w+", errors="replace") as output:
        done = subprocess.run(
            ["prlimit", *caps, *command],
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            errors="replace",
            check=False,
        )
        output.seek(0)
        return Outcome(done.returncode, output.read(), done.stderr)


def write(path: Path, text: str) -> None:
    """A mutant need not be UTF-8."""
    path.write_text(text, errors="surrogateescape")


def cpu_seconds() -> float:
    """The processor time of this process and of the children that have ended."""
    return sum(os.times()[:4])
