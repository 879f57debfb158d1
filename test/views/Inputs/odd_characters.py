"""Usage: odd_characters.py MOVENEXT INCLUDE-DIR"""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

movenext, includes = sys.argv[1:]
name = 'a "b" <&> \\l é.cpp'
awaits = [
    rb'yield(sizeof "<b>&amp;</b> \"q\" \\l \\N \\ \n {a|b} ]]> %s")',
    "yield(sizeof \"größe 日本 🙂\" + '\"' + '\\'')".encode(),
    b'yield(sizeof "latin \xe9")',
    b'yield(sizeof R"(one\ntwo\x01)")',
]
Path(name).write_bytes(
    "#include <sequence.h>\nstruct Größe { MN_ASYNC Sequence operator<(int) {\n".encode()
    + b";\n".join(awaits)
    + b"; } };\n"
)
expected = [text.decode(errors="replace") for text in awaits]


def view(kind):
    command = [movenext, f"--emit={kind}", name, "--", "-std=c++17", f"-I{includes}"]
    return subprocess.check_output(command)


(function,) = json.loads(view("json"))["functions"]
assert (function["name"], function["file"]) == ("Größe::operator<", name), function
assert [state["text"] for state in function["states"]] == expected, function["states"]

svg = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg"], input=view("dot")))
shown = [element.text for element in svg.findall(".//{*}text")]
for line in [
    "Größe::operator<",
    f"{name}:2",
    *"\n".join(expected).replace("\x01", " ").split("\n"),
]:
    assert line in shown, (line, shown)
