"""Usage: listings.py [--update] PAGE DIR

Runs the commands of a Markdown page in DIR, with a folder for their files in $OUT, and compares what
they print with the page, or puts it there. A command is the first line of a `console` block, or is
hidden in a comment `<!-- $ COMMAND -->` above a block or a picture.

A picture's command prints dot. Its SVG depends on fonts, so the dot's hash is kept in it and compared.
"""

import difflib
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

updating = "--update" in sys.argv
page, directory = Path(sys.argv[-2]), sys.argv[-1]
scratch = tempfile.TemporaryDirectory()
LISTING = re.compile(
    r"(?P<head>^```console\n\$ (?P<shown>[^\n]*)\n|^<!-- \$ (?P<hidden>[^\n]*) -->\n"
    r"(?:```\w*\n|!\[[^\n]*\]\((?P<picture>\S+)\)\n))(?(picture)|.*?(?=^```$))",
    re.MULTILINE | re.DOTALL,
)


def check_picture(path, dot):
    stamp = f"<!-- Drawn from the dot with SHA-256 {hashlib.sha256(dot.encode()).hexdigest()} -->\n"
    if path.exists() and path.read_text().endswith(stamp):
        return
    if not updating:
        sys.exit(f"{path} is out of date; run scripts/update-golden")
    path.write_text(subprocess.check_output(["dot", "-Tsvg"], input=dot, text=True) + stamp)


def listing(match):
    result = subprocess.run(
        ["bash", "-c", match["shown"] or match["hidden"]],
        cwd=directory,
        env={**os.environ, "OUT": scratch.name},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=bool(match["hidden"]),
    )
    if not match["picture"]:
        return match["head"] + result.stdout
    check_picture(page.parent / match["picture"], result.stdout)
    return match["head"]


old = page.read_text()
new, count = LISTING.subn(listing, old)
assert count, f"{page} has no commands"
if updating:
    page.write_text(new)
elif new != old:
    print(*difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""), sep="\n")
    sys.exit(f"{page} is out of date; run scripts/update-golden")
