"""Reads the grammar of random programs from grammar/*.txt.

A line `name:` starts a symbol, and the indented lines below it are its rules:

    = TEXT     a leaf: chosen once the size is used up
    + TEXT     a branch: chosen while there is size left, which the symbols in TEXT share
    +3 TEXT    a rule that is three times as likely

A line that starts with `|` continues the rule above. The names and flags that a rule introduces
end with the rule, unless its symbol starts with `name: declares`.

In TEXT, `$symbol` stands for one of that symbol's rules, and these directives track scopes:

    $new:KIND       a name that is not in scope; it enters the scope at `$in` or the rule's end
    $shadow:KIND    likewise, but it hides a variable of an outer scope
    $label:KIND     a name that the program has not used; it is in scope at once
    $it             the name that this rule introduced last
    $use:KIND       a name in scope
    $idle:KIND      a name in scope that nothing has used yet
    $same           the name that this rule used last
    $set:FLAG, $clear:FLAG, $if:FLAG, $unless:FLAG
                    `$clear` also puts the names of that KIND out of reach
    $coroutine      counts one coroutine

A rule whose `$use`, `$if` or `$unless` fails gives way to another.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Reference:
    """`$name` or `$name:argument`."""

    name: str
    argument: str


@dataclass(frozen=True)
class Rule:
    weight: int
    parts: tuple[str | Reference, ...]


@dataclass
class Symbol:
    declares: bool
    leaves: list[Rule] = field(default_factory=list)
    branches: list[Rule] = field(default_factory=list)


def parse_rule(weight: str, text: str) -> Rule:
    parts: list[str | Reference] = []
    for name, argument, literal in re.findall(r"\$(\w+)(?::(\w+))?|([^$]+)", text):
        parts.append(literal or Reference(name, argument))
    return Rule(int(weight or 1), tuple(parts))


@cache
def load_grammar() -> dict[str, Symbol]:
    symbols: dict[str, Symbol] = {}
    for path in sorted(Path(__file__).with_name("grammar").glob("*.txt")):
        for line in re.sub(r"\n +\| ?", "\0", path.read_text()).splitlines():
            if heading := re.fullmatch(r"(\w+):( declares)?", line):
                symbol = symbols[heading[1]] = Symbol(declares=bool(heading[2]))
            elif rule := re.fullmatch(r" +([=+])(\d*) ?(.*)", line):
                rules = symbol.leaves if rule[1] == "=" else symbol.branches
                rules.append(parse_rule(rule[2], rule[3].replace("\0", "\n")))
            elif line and not line.lstrip().startswith("#"):
                raise ValueError(f"{path}: neither a symbol nor a rule: {line}")
    return symbols
