"""Usage: compare.py SOURCE LOG

A line of SOURCE that ends in `// NAME` must get the warning async-NAME once, and no other line
may get any. After `=>` comes what all the fix-its of the line, its notes' too, make of it.
"""

import re
import sys
from pathlib import Path

lines, log = Path(sys.argv[1]).read_text().splitlines(), Path(sys.argv[2]).read_text()
marks = {
    number: mark.groups()
    for number, line in enumerate(lines, 1)
    if (mark := re.search(r"// (\w+-\w+)(?: => (.*))?$", line))
}
warned = re.findall(r":(\d+):\d+: warning: .* \[-Wasync-(.*)\]", log)
expected = [(str(number), name) for number, (name, _) in marks.items()]
assert warned == expected, sorted(set(warned) ^ set(expected))

fixes = re.findall(r'^fix-it:.*:\{(\d+):(\d+)-\d+:(\d+)\}:"(.*)"', log, re.MULTILINE)
fixed = {}
for number, begin, end, text in sorted(fixes, key=lambda fix: -int(fix[1])):
    line = fixed.get(int(number), lines[int(number) - 1])
    fixed[int(number)] = line[: int(begin) - 1] + text + line[int(end) - 1 :]
fixed = {number: line.split("//")[0].strip() for number, line in fixed.items()}
wanted = {number: text for number, (_, text) in marks.items() if text}
assert fixed == wanted, sorted(set(fixed.items()) ^ set(wanted.items()))
