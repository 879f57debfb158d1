"""Turns a seed into a random, well-defined program, by expanding the grammar."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from fuzz.grammar import Reference, Rule, load_grammar

# Few names, so that sibling scopes reuse them, and among them those that lowered code likes.
NAMES = [*"abcdefghijkmnpqrsuvwxyz", "machine", "state", "self", "frame", "scope", "awaiter"]
SHADOWABLE = {"number", "constant", "object"}
OUT_OF_REACH = ""


class DoesNotApply(Exception):
    """A rule needs a name or a flag that is not in scope."""


@dataclass(frozen=True)
class Scope:
    kinds: dict[str, str]
    pending: dict[str, str]
    flags: frozenset[str] = frozenset()

    def names(self, kinds: set[str]) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def declare(self, name: str, kind: str) -> "Scope":
        return Scope({**self.kinds, name: OUT_OF_REACH}, {**self.pending, name: kind}, self.flags)

    def enter(self) -> "Scope":
        return Scope({**self.kinds, **self.pending}, {}, self.flags)

    def clear(self, word: str) -> "Scope":
        hidden = dict.fromkeys(self.names({word}), OUT_OF_REACH)
        return Scope({**self.kinds, **hidden}, self.pending, self.flags - {word})


@dataclass(frozen=True)
class Case:
    """A few coroutines and the code that runs them, in a namespace of their own."""

    seed: int
    text: str
    coroutines: int

    @staticmethod
    def around(seed: int, body: str, coroutines: int) -> "Case":
        text = f"namespace case{seed} {{\n{body}\nCase registered({seed}, start);\n}}\n"
        return Case(seed, text, coroutines)

    def body(self) -> str:
        return self.text[self.text.index("{") + 1 : self.text.rindex("Case registered")]


class Expander:
    def __init__(self, seed: int, level: int) -> None:
        self.random = random.Random(seed)
        self.grammar = load_grammar()
        self.scope = Scope({}, {}, frozenset(f"cxx{n}" for n in (17, 20) if n <= level))
        self.coroutines = 0
        self.serial = 0
        self.used: set[str] = set()

    def symbol(self, name: str, size: int) -> str:
        symbol = self.grammar[name]
        rules = [symbol.branches, symbol.leaves] if size > 0 else [symbol.leaves, symbol.branches]
        outer, coroutines = self.scope, self.coroutines
        for rule in (rule for group in rules for rule in self.shuffled(group)):
            self.scope, self.coroutines = replace(outer, pending={}), coroutines
            try:
                text = self.rule(rule, size - 1 if symbol.leaves else size)
            except DoesNotApply:
                continue
            inner = self.scope.enter() if symbol.declares else outer
            self.scope = replace(inner, pending=outer.pending)
            return text
        raise DoesNotApply

    def shuffled(self, rules: list[Rule]) -> list[Rule]:
        return sorted(rules, key=lambda rule: self.random.expovariate(rule.weight))

    def rule(self, rule: Rule, size: int) -> str:
        shares = self.shares(rule, size)
        text = latest = used = ""
        for part in rule.parts:
            if isinstance(part, str):
                text += part
            elif part.name in self.grammar:
                text += self.symbol(part.name, next(shares) if self.grows(part) else 0)
            elif part.name in ("new", "shadow", "label"):
                latest = self.introduce(part)
                text += latest
            elif part.name in ("use", "idle"):
                used = self.use(part)
                text += used
            elif part.name == "same":
                text += used
            else:
                text += latest if part.name == "it" else self.directive(part)
        return text

    def grows(self, part: str | Reference) -> bool:
        symbol = None if isinstance(part, str) else self.grammar.get(part.name)
        return bool(symbol and symbol.branches)

    def shares(self, rule: Rule, size: int) -> Iterator[int]:
        """Splits `size` at random among the rule's symbols that can use it."""
        size = max(size, 0)
        count = sum(map(self.grows, rule.parts))
        cuts = sorted(self.random.randint(0, size) for _ in range(count - 1))
        return (end - start for start, end in zip([0, *cuts], [*cuts, size]))

    def introduce(self, part: Reference) -> str:
        self.serial += 1
        if part.name == "label":
            name = f"label{self.serial}"
            self.scope = replace(self.scope, kinds={**self.scope.kinds, name: part.argument})
            return name
        if part.name == "shadow":
            name = self.choose(self.scope.names(SHADOWABLE))
        else:
            unused = [name for name in NAMES if name not in self.scope.kinds]
            name = self.choose(unused[:2] + unused[-1:] or [f"name{self.serial}"])
        self.used.discard(name)
        self.scope = self.scope.declare(name, part.argument)
        return name

    def choose(self, names: list[str]) -> str:
        if not names:
            raise DoesNotApply
        return self.random.choice(names)

    def use(self, part: Reference) -> str:
        names = self.scope.names({part.argument})
        if part.name == "idle":
            names = [name for name in names if name not in self.used]
        self.used.add(name := self.choose(names))
        return name

    def directive(self, part: Reference) -> str:
        match part.name:
            case "literal":
                return f"{self.random.randrange(100)}u"
            case "in":
                self.scope = self.scope.enter()
            case "set":
                self.scope = replace(self.scope, flags=self.scope.flags | {part.argument})
            case "clear":
                self.scope = self.scope.clear(part.argument)
            case "if" | "unless":
                if (part.argument in self.scope.flags) != (part.name == "if"):
                    raise DoesNotApply
            case "coroutine":
                self.coroutines += 1
            case _:
                raise ValueError(f"the grammar has no ${part.name}")
        return ""


def generate(seed: int, size: int, level: int) -> Case:
    """A case of about `size` constructs, in the language of C++`level`."""
    expander = Expander(seed, level)
    body = expander.symbol("case", expander.random.randint(size // 2, size * 3 // 2))
    return Case.around(seed, re.sub(r"(?m)^ +|(?<=[ (]) +", "", body), expander.coroutines)


def program(cases: Iterable[Case]) -> str:
    text = "".join(case.text for case in cases)
    return f'#include "{"values" if "mn::" in text else "harness"}.h"\n{text}'


def cases_in(source: str) -> list[Case]:
    """The inverse of `program`, but that it does not count coroutines."""
    found = re.finditer(r"(?ms)^namespace case(\d+) \{.*?(?=^namespace case|\Z)", source)
    return [Case(int(match[1]), match[0], 0) for match in found]


def as_standard(source: str) -> str:
    """The text for a native compiler. The harness's macros respell `await` and `yield`."""
    return source.replace("/*co_*/", "co_")
