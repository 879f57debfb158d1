"""Usage: run_examples.py PAGE DIR

Saves in DIR each block of a Markdown page that follows a line "`NAME`:", then runs
each line of its `sh` blocks there.
"""

import re
import subprocess
import sys
from pathlib import Path

page, directory = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
    (directory / name).parent.mkdir(parents=True, exist_ok=True)
    (directory / name).write_text(text)
for block in re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
    for line in block.splitlines():
        subprocess.run(["bash", "-c", line], cwd=directory, check=True)
